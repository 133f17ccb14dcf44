import * as api from "@cuebus/protocol/api";
import { expect, test } from "vitest";
import { readSchema } from "../tasks/read-schema.ts";
import { CODECS } from "./codecs.ts";

const { createTask } = api.TaskServiceService;
const SCHEMA = '{"const":1234567890123456789}';

test("a request in JSON keeps the long numbers of its schema and its data", () => {
  const body = `{"message":{"parts":[{"data":[9007199254740993]},{"data":1}]},"config":{"output_schema":${SCHEMA}}}`;
  const bytes = CODECS.json.read(createTask.descriptor.input, Buffer.from(body));
  const { message, config } = createTask.requestDeserialize(bytes);
  expect(message.parts.map(({ content }) => content.value)).toEqual(["[9007199254740993]", 1]);
  expect(JSON.stringify(readSchema(config))).toBe(SCHEMA);
});

test("a Struct that has rounded an id is refused, and one that has rounded a bound is not", () => {
  const read = (outputSchema) => readSchema(api.TaskConfig.fromPartial({ outputSchema }));
  expect(() => read(JSON.parse(SCHEMA))).toThrow(/output_schema_json/);
  expect(read({ maximum: 2 ** 63 })).toEqual({ maximum: 2 ** 63 });
});
