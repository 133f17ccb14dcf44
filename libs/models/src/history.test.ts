import { expect, test } from "vitest";
import { sendableHistory } from "./history.ts";

test.each(["7", "1234567890123456789", "[1]"])("arguments that are no object go back inside one: %s", (text) => {
  const messages = [{ role: "assistant", text: "", calls: [{ providerId: "a", name: "shell", arguments: text }] }];
  const [{ calls }] = sendableHistory({ cache: "prefix" }, { messages }, { valid: /./ });
  expect(JSON.parse(calls[0].arguments)).toEqual({ invalid_arguments: text });
});
