import { TaskServiceService } from "@cuebus/protocol/api";
import { expect, test } from "vitest";
import { hasMoreFields } from "./field-count.ts";

const { createTask, listTasks } = TaskServiceService;
const partOf = ($case, value) => ({ message: { parts: [{ content: { $case, value } }] } });

test.each([
  ["a list of messages", createTask, { message: { parts: Array(99).fill({}) } }, 100],
  ["a long text", createTask, partOf("text", "\n\0".repeat(500)), 3],
  ["JSON in a map's value", createTask, partOf("data", { all: Array(50).fill(true) }), 108],
  ["a packed list", listTasks, { states: Array(99).fill(1) }, 100],
])("the fields of %s are counted", (_, method, request, fields) => {
  const passes = (most) => hasMoreFields(method.descriptor.input, method.requestSerialize(request), most);
  expect([passes(fields - 1), passes(fields)]).toEqual([true, false]);
});
