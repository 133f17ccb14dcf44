import { expect, test } from "vitest";
import { violationsIn } from "./import-rules.ts";

const PACKAGES = new Map([
  ["@cuebus/sandbox", "services/sandbox"],
  ["@cuebus/memory", "libs/memory"],
  ["@cuebus/knowledge-service", "services/knowledge"],
  ["@cuebus/protocol", "libs/protocol"],
  ["@cuebus/actors", "libs/actors"],
]);

const check = (folder: string, text: string) => violationsIn({ path: `${folder}/src/a.ts`, text }, PACKAGES);

test.each([
  ["services/gateway", 'import type { A } from "@cuebus/sandbox/settings";', "services meet only on the bus"],
  ["services/gateway", 'await import("../../sandbox/src/host.ts");', "services meet only on the bus"],
  ["libs/agent", 'export * from "@cuebus/knowledge-service";', "only the server imports services"],
  ["services/cli", 'import "@nats-io/jetstream";', "only libs/actors speaks NATS"],
  ["libs/task", "bus.link.connection.publish(subject);", "only libs/actors speaks NATS"],
  ["libs/actors", 'import { A } from "@cuebus/protocol";', "knows no agent"],
  ["libs/context", 'import { readFile } from "node:fs/promises";', "is pure"],
  ["libs/context", 'import { Bus } from "@cuebus/actors";', "is pure"],
  ["libs/context", "const age = Date.now() - at;", "is pure"],
])("%s may not hold %s", (folder, text, rule) => {
  expect(check(folder, text)).toEqual([expect.stringContaining(rule)]);
});

test.each([
  ["services/server", 'import { A } from "@cuebus/sandbox";'],
  ["services/gateway", 'import { A } from "@cuebus/memory"; import { B } from "./b.ts";'],
  ["libs/actors", 'import "@nats-io/jetstream"; this.link.manager.info();'],
  ["libs/context", 'import { hash } from "node:crypto"; import { A } from "@cuebus/protocol";'],
])("%s may hold %s", (folder, text) => {
  expect(check(folder, text)).toEqual([]);
});
