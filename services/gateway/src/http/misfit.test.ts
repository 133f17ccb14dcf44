import * as api from "@cuebus/protocol/api";
import { expect, test } from "vitest";
import { CODECS } from "./codecs.ts";

const { createTask } = api.TaskServiceService;

test.each([
  [
    { config: { limits: { maxSteps: 99999999999 } } },
    "config.limits.max_steps must be a whole number of at most 2147483647",
  ],
  [{ config: { limits: { max_cost_usd: "much" } } }, "config.limits.max_cost_usd must be a number"],
  [{ config: { limits: { maxTime: "5m" } } }, 'config.limits.max_time must be a number of seconds, such as "90s"'],
  [{ config: { limits: { maxStep: 1 } } }, 'config.limits has no field "maxStep"'],
  [{ config: { limits: 3 } }, "config.limits must be an object"],
  [{ config: { approval: "always" } }, "config.approval must be one of APPROVAL_POLICY_UNSPECIFIED, "],
  [{ config: { allow: "shop" } }, "config.allow must be a list"],
  [{ config: { allow: ["shop", 1] } }, "config.allow[1] must be text"],
  [{ config: { outputSchema: [] } }, "config.output_schema must be an object"],
  [{ metadata: { team: 1 } }, 'metadata["team"] must be text'],
  [
    { message: { parts: [{ text: "a", url: "b" }] } },
    "message.parts[0].text and message.parts[0].url cannot both be set",
  ],
  [[], "it must be a JSON object"],
  ["{a", "it is not JSON: "],
  ['{"requestId": "a", "requestId": "b"}', 'duplicate object key "requestId"'],
])("%j is refused in words", (request, cause) => {
  const body = Buffer.from(typeof request === "string" ? request : JSON.stringify(request));
  expect(() => CODECS.json.read(createTask.descriptor.input, body)).toThrow(`The request cannot be read: ${cause}`);
});
