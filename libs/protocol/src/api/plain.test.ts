import { fromBinary, toJson } from "@bufbuild/protobuf";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as api from "../api.ts";
import { anyMessage } from "../testing/messages.ts";
import { messageType } from "./define.ts";

const { TaskServiceService, TenantServiceService, MemoryServiceService } = api;
const { KnowledgeServiceService, RegistryServiceService } = api;
const schemas = [
  TaskServiceService,
  TenantServiceService,
  MemoryServiceService,
  KnowledgeServiceService,
  RegistryServiceService,
  api.SkillServiceService,
]
  .flatMap((service) => Object.values<api.Rpc>(service))
  .flatMap(({ descriptor }) => [descriptor.input, descriptor.output]);

test("every request and response comes back whole from its bytes and from its JSON", async () => {
  for (const schema of schemas) {
    const type = messageType(schema);
    const comesBack = fc.property(anyMessage(schema), (message) => {
      const bytes = type.encode(message).finish();
      expect(type.decode(bytes)).toEqual(message);
      expect(type.fromPartial(message)).toEqual(message);
      expect(type.toJSON(message)).toEqual(toJson(schema, fromBinary(schema, bytes)));
      expect(type.fromJSON(type.toJSON(message))).toEqual(message);
    });
    await fc.assert(comesBack, { seed: 1, numRuns: 15 });
  }
});

test("a task has the bytes and the shape that it had in 0.1.0", () => {
  const bytes = Buffer.from(
    "GigIAxokGhwiGioYChYKAWESETIPCgkRAAAAAAAA8D8KAggAGgQSAmhpKhYiEgoQCgR0eXBlEggaBm9iamVjdEAAMgsQgICAgIAgIgIIWloKCgR0ZWFtEgLDvGoLCIDiz6oGEMCp0zo=",
    "base64",
  );
  const task = api.Task.fromPartial({
    status: {
      state: api.TaskState.TASK_STATE_COMPLETED,
      message: {
        parts: [
          { content: { $case: "data", value: { a: [1, null] } } },
          { content: { $case: "raw", value: Buffer.from("hi") } },
        ],
      },
    },
    config: { outputSchema: { type: "object", title: undefined }, unattended: false },
    limits: { maxTokens: 2 ** 40, maxTime: { seconds: 90 } },
    metadata: { team: "ü" },
    createTime: new Date(1_700_000_000_123),
  });
  expect(Buffer.from(api.Task.encode(task).finish())).toEqual(bytes);
  const { allowedHosts, ...released } = api.Task.decode(bytes);
  expect(allowedHosts).toEqual([]);
  expect(released.config.tools).toEqual([]);
  expect(JSON.stringify({ ...released, config: { ...released.config, tools: undefined } })).toBe(
    '{"id":"","contextId":"","status":{"state":3,"reason":"","message":{"messageId":"","role":0,"parts":[{"content":{"$case":"data","value":{"a":[1,null]}},"mediaType":"","filename":""},{"content":{"$case":"raw","value":{"type":"Buffer","data":[104,105]}},"mediaType":"","filename":""}]},"inputRequests":[]},"title":"","config":{"agent":"","model":"","instructions":"","outputSchema":{"type":"object"},"approval":0,"allow":[],"unattended":false,"compaction":0,"allowHosts":[],"user":""},"limits":{"maxTokens":1099511627776,"maxTime":{"seconds":90,"nanos":0}},"steps":0,"artifacts":[],"metadata":{"team":"ü"},"continuedTaskId":"","createTime":"2023-11-14T22:13:20.123Z","lastCursor":""}',
  );
});

test("fields and kinds of a later version are passed over", () => {
  const laterKind = Buffer.from([0xa2, 0x06, 0x00]);
  const bytes = Buffer.concat([api.Event.encode(api.Event.create({ cursor: "c" })).finish(), laterKind]);
  expect(api.Event.decode(bytes)).toStrictEqual(api.Event.create({ cursor: "c" }));
  expect([3, 99].map((state) => api.taskStateToJSON(state as api.TaskState))).toEqual([
    "TASK_STATE_COMPLETED",
    "UNRECOGNIZED",
  ]);
});

test("null is a value in a data part, and elsewhere a field that is left out", () => {
  const part = api.Part.fromPartial({ content: { $case: "data", value: null }, filename: null as never });
  expect(api.Part.decode(api.Part.encode(part).finish())).toEqual({
    content: { $case: "data", value: null },
    mediaType: "",
    filename: "",
  });
});

test("a count that a number cannot hold is an error, and never rounded", () => {
  expect(() => api.Usage.fromJSON({ inputTokens: "9007199254740993" })).toThrow("input_tokens is too large");
});
