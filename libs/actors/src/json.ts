import { parseExactJson } from "@cuebus/system";

const decoder = new TextDecoder();

export function parseJson(bytes: Uint8Array): unknown {
  return parseExactJson(decoder.decode(bytes));
}
