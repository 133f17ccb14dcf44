// A function that a newer replica has, as this one meets it.
import { keptLog } from "@cuebus/actors/testing";
import { startExecutor } from "@cuebus/executor";
import { startSandboxService } from "@cuebus/sandbox";
import { newTask, sandboxSettings } from "@cuebus/sandbox/testing";
import { taskKeyOf } from "@cuebus/task";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startStack } from "../support/index.ts";

const LEFT = "an actor is left to a newer replica";

let stack;
beforeAll(async () => {
  stack = await startStack({ parts: ["gateway"] });
});
afterAll(() => stack.stop());

test("an agent that may call it is left as it is", async () => {
  const task = await stack.submit(stack.provider.job({}));
  const root = { ...taskKeyOf("default", task.id), actor: "root" };
  const started = { type: "started", agent: "root", role: "executor", depth: 0, allowed: ["shell", "teleport"] };
  const record = JSON.stringify({ id: "newer", at: Date.now(), step: { entries: [started] } });
  const end = await stack.bus.journals.append(root, 0, record);
  const log = keptLog();
  await stack.start("executor", (common) => startExecutor({ ...common, log }));
  await expect.poll(() => log.lines).toContain(LEFT);
  expect(await stack.bus.journals.lastSequence(root)).toBe(end);
  await stack.stopPart("executor");
});

test.each([
  { name: "teleport", args: {} },
  { name: "shell", args: { command: "true", as_user: "ann" } },
])("the sandbox leaves the call %j in its mail", async (call) => {
  const log = keptLog();
  await stack.start("sandbox", (common) => startSandboxService({ ...common, log, settings: sandboxSettings() }));
  const task = await newTask(stack.bus);
  const from = { role: "executor", id: "root" };
  await task.send("call:1", { type: "call", from, callId: "1", call, takesImages: false });
  await expect.poll(() => log.lines).toContain(LEFT);
  expect((await stack.bus.mail.peek({ ...task.key, role: "sandbox", actor: "sandbox" })).size).toBe(1);
  await stack.stopPart("sandbox");
});
