import { TaskServiceService, WatchEventsResponse } from "@cuebus/protocol/api";
import { anyMessage } from "@cuebus/protocol/testing";
import { CuebusError } from "@cuebus/system";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { EVENT_STREAM } from "./framings.ts";

const RUNS = { seed: 1, numRuns: 100 };

const { descriptor, responseSerialize } = TaskServiceService.watchEvents;
const text = fc.string({ unit: fc.constantFrom("\n", "\r", "data: ", "event: end", "\u2028", "\0", "é") });
const linesOf = (written) => written.split(/\r\n|\r|\n/);

test("any response is one server-sent event, and no text in it begins another", async () => {
  const property = fc.property(anyMessage(descriptor.output), text, ({ event }, taskId) => {
    const response = WatchEventsResponse.fromPartial({ cursor: "1.0.a", event: { ...event, taskId } });
    const [id, data, ...rest] = linesOf(EVENT_STREAM.message(descriptor.output, responseSerialize(response)));
    expect([id, rest]).toEqual(["id: 1.0.a", ["", ""]]);
    expect(WatchEventsResponse.fromJSON(JSON.parse(data.replace(/^data: /, "")))).toEqual(response);
  });
  await fc.assert(property, RUNS);
});

test("so is any failure", async () => {
  const property = fc.property(text, (message) => {
    const [kind, data, ...rest] = linesOf(EVENT_STREAM.failure(new CuebusError("invalid", "WRONG", message)));
    expect([kind, rest]).toEqual(["event: error", ["", ""]]);
    expect(JSON.parse(data.replace(/^data: /, ""))).toMatchObject({ code: "invalid_argument", message });
  });
  await fc.assert(property, RUNS);
});
