import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readlinkSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { FileChange, FileKind } from "@cuebus/protocol/api";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { call, delegate, eventsOf, gate, type Stack, shell, startStack, textOf } from "../support/index.ts";

let stack: Stack;
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack.stop());

test("what a task changed comes as artifacts, a listing and a patch that git applies", async () => {
  const before = { "kept.txt": "same\n", "edited.txt": "one\r\ntwo\r\n", "gone.txt": "bye\n" };
  const script = String.raw`sed -i s/two/2/ edited.txt; rm gone.txt; printf '\0\1' > new.bin; echo x > $'caf\351'; ln -s /etc/passwd link; git init -q`;
  const files = Object.entries(before).map(([path, content]) => ({ path, content }));
  const task = await stack.submit(stack.provider.job({ steps: [shell(script), shell("seq 9000")] }), { files });
  const { artifacts } = await task.wait();
  expect(artifacts.map(({ name }) => name)).toEqual(["answer", "caf\ufffd", "edited.txt", "new.bin"]);
  expect((await eventsOf(task, "artifactUpdated")).map(({ artifact }) => artifact)).toEqual(artifacts);

  const changed = await Array.fromAsync(task.files({ changedOnly: true }));
  expect(changed).toMatchObject([
    { rawPath: Buffer.from("caf\xe9", "latin1") },
    { path: "edited.txt", change: FileChange.FILE_CHANGE_MODIFIED },
    { path: "gone.txt", change: FileChange.FILE_CHANGE_DELETED },
    { path: "link", kind: FileKind.FILE_KIND_LINK, linkTarget: "/etc/passwd" },
    { path: "new.bin", change: FileChange.FILE_CHANGE_ADDED, sizeBytes: 2 },
  ]);
  await expect(task.readText("file:link")).rejects.toMatchObject({ reason: "FILE_NOT_FOUND" });
  const { outputPath } = (await eventsOf(task, "toolCallFinished"))[1];
  expect((await task.readText(`file:${outputPath}`)).trim().split("\n")).toHaveLength(9_000);

  const cwd = mkdtempSync(join(tmpdir(), "cuebus-apply-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const { path, content } of files) writeFileSync(join(cwd, path), content);
  const input = Buffer.concat(
    await Array.fromAsync(stack.client.tasks.diffFiles({ taskId: task.id }), ({ data }) => data),
  );
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd, input });
  const read = (path) => readFileSync(join(cwd, path), "latin1");
  expect([read("edited.txt"), read("new.bin")]).toEqual(["one\r\n2\r\n", "\0\x01"]);
  expect(() => readlinkSync(join(cwd, "link"))).toThrow("ENOENT");
  expect(() => read("gone.txt")).toThrow("ENOENT");
});

test("each step's prompt and figures are those that the provider had, through compactions and a fork", async () => {
  const child = stack.provider.job({ steps: [shell("true")] });
  const steps = [
    ...Array.from({ length: 12 }, (_, n) => shell(`seq ${n} 1400`)),
    delegate(child, { context: "shared" }),
  ];
  const job = stack.provider.job({ steps });
  const { id: taskId } = await (await stack.submit(job, { contextLimit: 12_000 })).wait();
  const { tasks } = stack.client;

  const whole = await tasks.explainTask({ taskId });
  const asked = job.exchanges.filter(({ step }) => step !== undefined);
  expect(whole.steps.map(({ usage }) => [usage?.inputTokens, usage?.cacheReadTokens])).toEqual(
    asked.map(({ tokens, cached }) => [tokens, cached]),
  );
  expect(whole.agent?.savedByCompaction?.tokens).toBeGreaterThan(0);
  expect(whole.agents.map(({ id, parentId }) => [id, parentId])).toEqual([
    ["root", ""],
    ["13", "root"],
  ]);
  const forked = await tasks.explainTask({ taskId, agentId: "13" });
  expect(forked.agent).toMatchObject({ steps: 2, fork: { taskId, agentId: "root", afterStep: 12 } });
  expect(whole.agent.usage.inputTokens + forked.agent.usage.inputTokens).toBe(whole.taskUsage?.inputTokens);

  const pages = [await tasks.explainTask({ taskId, pageSize: 3 })];
  while (pages.at(-1).nextPageToken)
    pages.push(await tasks.explainTask({ taskId, pageSize: 3, pageToken: pages.at(-1).nextPageToken }));
  expect([pages.flatMap((page) => page.steps), pages.flatMap((page) => page.reductions)]).toEqual([
    whole.steps,
    whole.reductions,
  ]);

  const reducedAt = whole.reductions.map(({ afterStep }) => afterStep + 1);
  expect(reducedAt).not.toEqual([]);
  for (const [index, { request }] of asked.entries()) {
    const { messages, functions, change, verified } = await tasks.getPrompt({ taskId, step: index + 1 });
    expect(messages.map(({ role, text }) => [role, text])).toEqual(
      request.messages.map((message) => [message.role, textOf(message)]),
    );
    expect(functions.map(({ parameters }) => parameters)).toEqual(
      request.tools.map((tool) => JSON.stringify(tool.function.parameters)),
    );
    expect([verified, change?.replaced !== undefined]).toEqual([true, reducedAt.includes(index + 1)]);
    expect(change?.previousMessages).toBe(asked[index - 1]?.request.messages.length);
  }
  const parents = await tasks.getPrompt({ taskId, step: 13, pageSize: 2 });
  expect((await tasks.getPrompt({ taskId, pageToken: parents.nextPageToken })).messages[0]?.index).toBe(2);
  const { change } = await tasks.getPrompt({ taskId, agentId: "13", step: 13 });
  expect(change).toMatchObject({ sharedMessages: parents.totalSize, previousMessages: parents.totalSize });
  expect((await tasks.getPrompt({ taskId })).step).toBe(14);
  await expect(tasks.getPrompt({ taskId, agentId: "13", step: 2 })).rejects.toMatchObject({ reason: "STEP_NOT_FOUND" });
  await expect(tasks.explainTask({ taskId, agentId: "*" })).rejects.toMatchObject({ reason: "AGENT_NOT_FOUND" });
});

test("a step under way has its prompt, and a worker that takes it over leaves a mark", async () => {
  const hold = gate();
  const task = await stack.submit(
    stack.provider.job({ steps: [call("glob", { pattern: "*" })], answer: () => hold.pass().then(() => "Done.") }),
  );
  const { tasks } = stack.client;
  await hold.reached;
  await expect.poll(() => tasks.getPrompt({ taskId: task.id })).toMatchObject({ step: 2, verified: undefined });
  expect((await tasks.explainTask({ taskId: task.id })).takeovers).toEqual([]);
  expect((await tasks.listTasks({ pageSize: 1 })).tasks).toMatchObject([{ id: task.id, steps: 1 }]);
  await stack.restart("executor");
  hold.open();
  await task.result();
  const { takeovers, steps } = await tasks.explainTask({ taskId: task.id, afterStep: 1 });
  expect([takeovers, steps]).toMatchObject([[{ afterStep: 1, handedOver: true }], [{ step: 2 }]]);
});
