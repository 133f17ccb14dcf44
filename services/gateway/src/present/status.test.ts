import { TaskStatus } from "@cuebus/protocol/api";
import { emptyStatus } from "@cuebus/task";
import { expect, test } from "vitest";
import { statusOf } from "./status.ts";

function waitingFor(count, text) {
  const request = (id) => ({ id, kind: "approval", text, call: { id, name: "shell", arguments: text } });
  const ids = Array.from({ length: count }, (_, index) => String(index));
  const open = new Map(ids.map((id) => [id, { request: request(id), waiting: [], at: 0 }]));
  return statusOf({ ...emptyStatus(), state: "input_required", open });
}

const kindsOfAnswer = (value) =>
  statusOf({ ...emptyStatus(), outcome: { state: "completed", text: JSON.stringify(value), value } }).message.parts.map(
    ({ content }) => content.$case,
  );

test.each([1, 5, 128, 16_000])("%i open requests of any size fit a response", (count) => {
  const status = waitingFor(count, "語".repeat(100_000));
  expect(status.inputRequests).toHaveLength(count);
  expect(status.inputRequests[0]).toMatchObject({ truncated: true, toolCall: { truncated: true } });
  expect(TaskStatus.encode(status).finish().length).toBeLessThan(2.5 * 2 ** 20);
});

test("a result goes by reference if it is too large or too deep for a client to decode", () => {
  expect(kindsOfAnswer(null)).toEqual(["text", "data"]);
  expect(kindsOfAnswer(Array(200_000).fill(0))).toEqual(["url"]);
  expect(kindsOfAnswer(JSON.parse(`${"[".repeat(40)}${"]".repeat(40)}`))).toEqual(["url"]);
});
