// A product with a chat of its own: it brings the conversation along, streams the reply, and follows all its tasks.
import { afterAll, expect, test } from "vitest";
import { call, delegate, firstEvents, gate, shell, startStack, textOf } from "../support/index.ts";

const stack = await startStack({ parts: ["gateway", "executor", "sandbox"] });
afterAll(() => stack.stop());

const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });
const turnsOf = (job, request = 0) =>
  job.exchanges.at(request).request.messages.map((message) => [message.role, textOf(message)]);

test("a conversation stands in the prompt as turns, costs no steps, and stays for a follow-up", async () => {
  const job = stack.provider.job({ steps: [call("update_plan", { steps: [{ id: "a", title: "Look" }] })] });
  const history = [
    assistant("How can I help?"),
    user("My order is late."),
    assistant(""),
    user([{ type: "text", text: "It is A-17." }]),
    assistant("I am sorry. Shall I refund it?"),
  ];
  const task = await stack.submit(job, { history });
  await task.result();
  const said = [
    ["assistant", "How can I help?"],
    ["user", "My order is late.\n\nIt is A-17."],
    ["assistant", "I am sorry. Shall I refund it?"],
  ];
  expect(turnsOf(job).slice(-4)).toEqual([...said, ["user", job.prompt]]);
  expect((await task.get()).steps).toBe(2);
  expect((await stack.client.tasks.getPrompt({ taskId: task.id, step: 2 })).verified).toBe(true);

  await stack.restart("executor");
  const next = stack.provider.job({});
  await (await stack.submit(next, { continueTaskId: task.id, history: [assistant("A colleague wrote.")] })).result();
  expect(next.lastPrompt.startsWith(job.lastPrompt)).toBe(true);
  expect(turnsOf(next).slice(-2)).toEqual([
    ["assistant", "A colleague wrote."],
    ["user", next.prompt],
  ]);
});

test("what does not fit can be read back", async () => {
  const history = Array.from({ length: 400 }, (_, turn) =>
    (turn % 2 ? assistant : user)(`Turn ${turn}. ${"We spoke of the parcel and where it went. ".repeat(5)}`),
  );
  history[398] = user(`Here is the log. ${"line of a log\n".repeat(20_000)}Its end.`);
  const job = stack.provider.job({ steps: [shell("grep -ho 'Turn [01]\\.' ../context/conversation-*")] });
  const task = await stack.submit(job, { history, contextLimit: 12_000 });
  await task.result();
  const first = turnsOf(job).join("\n");
  expect(job.exchanges[0].tokens).toBeLessThan(12_000);
  expect(first).toMatch(/first 3\d\d messages are left out/);
  expect(first).toMatch(/Turn 397\..*Here is the log.*middle left out.*Its end\..*Turn 399\./s);
  expect(job.results[0]).toBe("Turn 0.\nTurn 1.\n");
});

test.each([
  [[{ role: "system", content: "Be kind." }], /Message 1 .* belongs in the instructions/],
  [[user("Hello"), assistant(null)], /Message 2 .* needs text/],
  [[user([{ type: "image_url", image_url: {} }])], /Message 1 .* needs text/],
  [Array(10_001).fill(user("Hello")), /takes 10000 at most/],
])("a wrong history is refused with its cause (%#)", async (history, cause) => {
  await expect(stack.submit("Go on.", { history })).rejects.toThrow(cause);
});

test("the feed has each event once over a restart of the gateway, and goes on from a cursor that was kept", async () => {
  const hold = gate();
  const child = stack.provider.job({ answer: () => hold.pass().then(() => "Done.") });
  const task = await stack.submit(stack.provider.job({ steps: [delegate(child)] }));
  async function follow(options) {
    const seen = [];
    for await (const event of stack.client.feed({ kinds: ["agent_started", "agent_finished"], ...options })) {
      if (event.taskId !== task.id) continue;
      seen.push({ cursor: event.cursor, what: `${event.agent.id} ${event.kind.$case}` });
      if (seen.at(-1).what === "1 agentStarted") await stack.restart("gateway").then(hold.open);
      if (seen.at(-1).what === "root agentFinished") return seen;
    }
  }
  const seen = await follow({ fromStart: true });
  const all = ["root agentStarted", "1 agentStarted", "1 agentFinished", "root agentFinished"];
  expect(seen.map(({ what }) => what)).toEqual(all);
  expect(await follow({ after: seen[1].cursor })).toEqual(seen.slice(2));
});

test("text comes while the model writes it, whole, and from the root agent alone", async () => {
  const hold = gate();
  const answer = "The parcel has left the depot. ".repeat(2_500);
  const child = stack.provider.job({ answer: "Not for the user." });
  const job = stack.provider.job({
    steps: [{ ...delegate(child), text: "Looking." }],
    answer: () => hold.pass().then(() => answer),
  });
  const task = await stack.submit(job);
  const pieces = [];
  for await (const piece of task.text()) {
    pieces.push(piece);
    if (pieces.join("") === "Looking.") void firstEvents(task, "modelCallStarted", 3).then(hold.open);
  }
  expect(pieces.join("")).toBe(`Looking.\n\n${answer}`);
  expect((await Array.fromAsync(task.text())).join("")).toBe(pieces.join(""));

  const canceled = await stack.submit(stack.provider.job({ steps: [call("ask_user", { question: "Which?" })] }));
  await canceled.cancel();
  await expect(Array.fromAsync(canceled.text())).rejects.toThrow("was canceled");
});
