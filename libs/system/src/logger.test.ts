import { expect, test } from "vitest";
import { createLogger } from "./logger.ts";

test("a secret is masked in messages, fields and errors, however JSON escapes it", () => {
  const secret = 'sk-"live"-0123456789';
  const lines = [];
  const log = createLogger({ level: "info", secrets: [secret, "none"], output: { write: (line) => lines.push(line) } });

  log.info({ nested: { header: `Bearer ${secret}` }, err: new Error(`bad key ${secret}`) }, `sent ${secret} to none`);

  expect(lines[0]).not.toContain("0123456789");
  expect(JSON.parse(lines[0])).toMatchObject({
    msg: "sent [secret] to none",
    nested: { header: "Bearer [secret]" },
    err: { message: "bad key [secret]" },
  });
});
