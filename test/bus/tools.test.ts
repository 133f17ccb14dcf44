// Tools that the caller runs: by the bare API, and by the TypeScript client.
import { api, CuebusClient, tool, withFiles } from "@cuebus/client/source";
import { afterAll, expect, test, vi } from "vitest";
import { z } from "zod";
import { atOnce, call, delegate, eventsOf, gate, requestsOf, shell, startStack } from "../support/index.ts";

const stack = await startStack({ parts: ["gateway", "executor", "sandbox"] });
afterAll(() => stack.stop());

const inputSchema = { type: "object", properties: { id: { type: "integer" } }, required: ["id"] };
const declared = (name, more = {}) => ({ name, description: "Finds an order.", inputSchema, ...more });
const own = (name, run, more = {}) => tool({ name, description: "A tool.", run, ...more });
const jobOf = (...steps) => stack.provider.job({ steps });
const refusal = (reason) => expect.objectContaining({ reason });
const namesIn = (job) => job.exchanges[0].request.tools.map((listed) => listed.function.name);
const otherClient = () => new CuebusClient({ url: stack.address, apiKey: stack.apiKey });

test("a call is a request that is checked first, answered once, and no person's business", async () => {
  const job = jobOf(call("order", { id: "seven" }), call("order", { id: "7" }), call("order", { id: 8 }));
  const task = await stack.submit(job, { tools: [declared("order"), declared("Audit")], unattended: true });
  const [request] = await requestsOf(task);
  expect(job.results[0]).toBe("Nothing ran: wrong arguments. arguments/id must be integer.");
  expect(request).toMatchObject({ kind: api.InputKind.INPUT_KIND_TOOL, toolCall: { arguments: '{"id":7}' } });
  expect(Math.round((request.deadline - request.createTime) / 60_000)).toBe(5);
  expect((await task.get()).status).toMatchObject({
    state: api.TaskState.TASK_STATE_INPUT_REQUIRED,
    reason: "CALLING_TOOL",
    inputRequests: [request],
  });
  await expect(task.approve()).rejects.toEqual(refusal("NO_OPEN_REQUEST"));
  await expect(task.deny()).rejects.toEqual(refusal("NO_OPEN_REQUEST"));
  await expect(task.approve(request.id)).rejects.toEqual(refusal("ANSWER_NEEDS_TEXT"));
  for (const path of ["../notes/a", "/etc/a", "a/.GIT/config"])
    await expect(task.answer("x", request.id, { files: { [path]: "" } })).rejects.toEqual(refusal("BAD_UPLOAD_PATH"));

  const empty = { taskId: task.id, answer: { text: "" }, requestId: "once" };
  await stack.client.tasks.answerRequest(empty);
  const [, next] = await requestsOf(task, 2);
  await stack.client.tasks.answerRequest(empty);
  await expect(task.answer("Again.", request.id)).rejects.toEqual(refusal("REQUEST_ANSWERED"));
  expect(next.idempotencyKey).not.toBe(request.idempotencyKey);
  await task.answer("No such order.", undefined, { isError: true });
  await task.result();
  expect(job.results.slice(1)).toEqual(["(no output)", "order failed: No such order."]);
  expect(namesIn(job).slice(-2)).toEqual(["Audit", "order"]);
});

test.each([
  [[declared("shop.order")], /needs a name of at most 64/],
  [[declared("1st")], /needs a name of at most 64/],
  [[declared("")], /config.tools\[0\] has no name/],
  [[declared("a"), declared("a")], /"a" is given twice/],
  [[declared("submit_result")], /name of a built-in function/],
  [[declared("a", { inputSchema: { type: "string" } })], /must describe an object.* its type is "string"/],
  [[declared("a", { inputSchema: { anyOf: [inputSchema] } })], /"anyOf" at its top/],
  [[declared("a", { inputSchema: { properties: { id: { type: "int" } } } })], /tool "a" is not a valid JSON Schema/],
  [[declared("a", { timeout: { seconds: 0 } })], /timeout of more than zero/],
  [[declared("a", { description: "x".repeat(300_000) })], /at most 262144 bytes/],
  [Array.from({ length: 101 }, (_, n) => declared(`t${n}`)), /at most 100 tools/],
  [[own("when", () => {}, { schema: z.object({ at: z.date() }) })], /tool when cannot be sent/],
  [[function bare() {}], /tool bare needs a function/],
])("a wrong tool is refused with its cause (%#)", async (tools, cause) => {
  await expect(stack.submit("Go.", { tools })).rejects.toThrow(cause);
});

test("a schema that is a reference to its own definition is taken as that", async () => {
  const schema = z.object({ id: z.int() }).meta({ id: "Order" });
  const task = await stack.submit(jobOf(call("find", { id: "7" })), { tools: [own("find", () => "", { schema })] });
  expect((await requestsOf(task, 1))[0].toolCall.arguments).toBe('{"id":7}');
  expect((await task.wait()).config.tools[0].inputSchema).toMatchObject({ type: "object", required: ["id"] });
});

test("an answer that names no request is a person's, and `always` asks before a call that may write", async () => {
  const job = jobOf(
    atOnce(call("find", { id: 1 }), call("ask_user", { question: "Refund?" })),
    call("refund", { id: 1 }),
  );
  const tools = [declared("find", { readOnly: true }), declared("refund")];
  const task = await stack.submit(job, { tools, approval: api.ApprovalPolicy.APPROVAL_POLICY_ALWAYS });
  await requestsOf(task, 2);
  expect((await task.get()).status.reason).toBe("");
  await task.answer("Yes.");
  await task.answer("Found.");
  expect((await requestsOf(task, 3))[2].kind).toBe(api.InputKind.INPUT_KIND_APPROVAL);
  await task.approve();
  await task.deny((await requestsOf(task, 4))[3].id, "Not today.");
  await task.result();
  expect(job.results).toEqual(["Found.\nYes.", "refund failed: The call was denied. Not today."]);
});

test("typed functions run though nobody waits: reads side by side, in children and in follow-ups", async () => {
  const both = gate();
  const read = async ({ id }) => (id === 1 ? both.pass() : both.reached.then(both.open)).then(() => `Read ${id}.`);
  const tools = [
    own("read", read, { schema: z.object({ id: z.int() }), readOnly: true }),
    own("values", () => ({ at: new Date(0), id: 2n ** 63n, tags: new Set(["a"]) })),
    own("refined", () => "Ran.", { schema: z.object({ n: z.int().refine((n) => n % 2, "must be odd") }) }),
    own("broken", () => Promise.reject(new Error("The database is down."))),
    own("misplaced", () => withFiles("Done.", { "../a": "" })),
  ];
  const child = jobOf(call("values", {}));
  const failing = atOnce(
    call("refined", { n: 2 }),
    call("broken", {}),
    call("misplaced", {}),
    call("values", { mail: ["[moved to ../context/3.body.txt]"] }),
  );
  const job = jobOf(atOnce(call("read", { id: 1 }), call("read", { id: 2 })), delegate(child), failing);
  const task = await stack.submit(job, { tools });
  await vi.waitUntil(() => job.finished, { timeout: 30_000 });
  await task.result();
  expect(job.results[0]).toBe("Read 1.\nRead 2.");
  expect(child.results).toEqual(['{"at":"1970-01-01T00:00:00.000Z","id":9223372036854775808,"tags":["a"]}']);
  expect(job.results[2].split("\n")).toEqual([
    "refined failed: Nothing ran: wrong arguments. n: must be odd",
    "broken failed: The database is down.",
    expect.stringMatching(/^misplaced failed: It ran, but its result was refused: .* leads out of the workspace/),
    expect.stringMatching(/^Nothing ran: that is a pointer/),
  ]);

  const [next, last] = [jobOf(call("refined", { n: 1 })), jobOf(call("read", { id: 1 }))];
  const followUp = await stack.submit(next, { continueTaskId: task.id });
  await followUp.result();
  expect([next.results, next.lastPrompt.startsWith(job.lastPrompt)]).toEqual([["Ran."], true]);
  await (await stack.submit(last, { continueTaskId: followUp.id, tools: [own("other", () => "")] })).result();
  expect(namesIn(last)).toEqual([...namesIn(job).slice(0, -tools.length), "other"]);
  expect(last.results[0]).toMatch(/no function "read"/);
});

test("past its deadline the model goes on, the tool is aborted, and a late answer is refused", async () => {
  const [hold, signals] = [gate(), []];
  const hang = (_, { signal }) => signals.push(signal) && new Promise(() => {});
  const tools = [
    own("quick", () => "Done.", { timeoutMs: 60_000 }),
    own("hang", hang, { timeoutMs: 300 }),
    own("long", hang),
  ];
  const job = jobOf(call("quick", {}), call("hang", {}), () => hold.pass().then(() => call("long", {})));
  const task = await stack.submit(job, { tools });
  await hold.reached;
  expect(job.results[1]).toMatch(/^hang timed out.* may have run/);
  await expect(task.answer("Late.", (await requestsOf(task, 2))[1].id)).rejects.toEqual(refusal("REQUEST_EXPIRED"));
  hold.open();
  await vi.waitUntil(() => signals.length === 2, { timeout: 30_000 });
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, false]);
  await task.cancel();
  await vi.waitUntil(() => signals[1].aborted, { timeout: 30_000 });
});

test("large arguments arrive whole, a large result is offloaded, and files land without following links", async () => {
  const tools = [
    own("echo", ({ text }) => `${text.length}\n${"line\n".repeat(600_000)}end`),
    own("fetch", ({ paths }) =>
      withFiles("Fetched.", Object.fromEntries(paths.map((path) => [path, path.repeat(100_000)]))),
    ),
  ];
  const paths = ["out/b.txt", "link", "up/config", "out"];
  const job = jobOf(
    call("fetch", { paths: ["out/a.txt"] }),
    shell("mkdir .git; echo kept > .git/config; ln -s .git/config link; ln -s .git up; ln .git/config out/b.txt"),
    call("fetch", { paths: paths.slice(0, 3) }),
    call("echo", { text: "é".repeat(600_000) }),
    shell("wc -c < out/a.txt; wc -c < out/b.txt; cat .git/config; cat ../context/4*.txt | grep -c '^line$'"),
  );
  const task = await stack.submit(job, { tools, contextLimit: 1_000_000 });
  await task.result();
  const refused =
    "[Not saved (a folder or a link has that name): link]\n[Not saved (it lies under a file or a link): up/config]";
  expect(job.results[0]).toBe("[Saved in the workspace: out/a.txt]\nFetched.");
  expect(job.results[2]).toBe(`[Saved in the workspace: out/b.txt]\n${refused}\nFetched.`);
  expect(job.results[3]).toMatch(/^600000\n.*middle left out.*end$/s);
  expect(job.results[4]).toMatch(/^900000\n900000\nkept\n/);

  // A follow-up's sandbox is closed.
  const next = jobOf(call("fetch", { paths: ["c.txt", ...paths.slice(1, 3)] }), call("fetch", { paths: ["out"] }));
  const followUp = await stack.submit(next, { continueTaskId: task.id });
  await followUp.result();
  expect(next.results[0]).toBe(`[Saved in the workspace: c.txt]\n${refused}\nFetched.`);
  expect(next.results[1]).toMatch(/Not saved .a folder .*: out/);
  expect(await followUp.readText("file:c.txt")).toBe("c.txt".repeat(100_000));
});

test("a call runs once over restarts of the service, and a new caller runs only what is open", async () => {
  const [hold, runs] = [gate(), []];
  const pay = (who, wait) =>
    own("pay", async ({ n }, { idempotencyKey }) => {
      runs.push({ what: `${who} ${n}`, idempotencyKey });
      await wait(n);
      return `Paid ${n}.`;
    });
  const job = jobOf(call("pay", { n: 1 }), call("pay", { n: 2 }));
  const [first, second, third] = [otherClient(), otherClient(), otherClient()];
  const tools = [pay("first", (n) => (n === 1 ? hold.pass() : new Promise(() => {})))];
  const { id } = await first.submit(job.prompt, { tools, requestId: "pay", review: false });
  await hold.reached;
  await stack.restart("gateway", "executor");
  await first.submit(job.prompt, { tools, requestId: "pay" });
  await stack.stopPart("gateway");
  hold.open();
  await stack.start("gateway");
  await vi.waitUntil(() => runs.length === 2, { timeout: 30_000 });
  first.close();

  const bothRun = () => vi.waitUntil(() => runs.length === 4, { timeout: 30_000 });
  await third.submit(job.prompt, { tools: [pay("later", bothRun)], requestId: "pay" });
  const task = second.task(id, { tools: [pay("later", bothRun)] });
  await task.result();
  expect(runs.map(({ what }) => what)).toEqual(["first 1", "first 2", "later 2", "later 2"]);
  expect(new Set(runs.map(({ idempotencyKey }) => idempotencyKey)).size).toBe(2);
  expect(job.results).toEqual(["Paid 1.", "Paid 2."]);
  expect(await eventsOf(task, "inputResolved")).toHaveLength(2);
  for (const client of [second, third]) client.close();
});

test("a task that waits for a tool keeps its place among the running ones", async () => {
  const tenants = stack.client.service(api.TenantServiceService);
  await tenants.updateTenant({ limits: { maxRunningTasks: 1 } });
  const first = await stack.submit(jobOf(call("order", { id: 1 })), { tools: [declared("order")] });
  const listed = async () => (await stack.client.list().next()).value.status;
  await vi.waitUntil(async () => (await listed()).reason === "CALLING_TOOL", { timeout: 30_000 });
  const second = await stack.submit(jobOf());
  await first.answer("Shipped.");
  const [{ status }, events] = await Promise.all([first.wait(), Array.fromAsync(second.events())]);
  expect(events.find(({ kind }) => kind.$case === "agentStarted").createTime >= status.updateTime).toBe(true);
});
