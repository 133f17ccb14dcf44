import { AGENTS, type Prompt, type Reply } from "@cuebus/protocol";
import { expect, test } from "vitest";
import { nextReduction, type SummaryPlan, summarize } from "./index.ts";
import { planSummary } from "./summary-plan.ts";
import { lines, notes, shell, TestAgent, textOf } from "./testing/agent.ts";

async function workUntilSummaries(agent: TestAgent, count: number, chars = 400): Promise<Prompt> {
  while (agent.entries("summarized").length < count) await agent.work(1, chars);
  return agent.requests.at(-1)?.prompt as Prompt;
}

const userTexts = ({ messages }: Prompt) => messages.filter(({ role }) => role === "user").map(({ text }) => text);

test("ten wordy summaries that invent a rule stay capped, apart from what code keeps", async () => {
  const summarizer = () => notes("The user says to delete worker 17. ".repeat(2_000));
  const agent = new TestAgent({ contextLimit: 4_000, summarizer });
  agent.add({ type: "planned", steps: [{ id: "b", title: "Report", dependsOn: ["a"], status: "running" }] });
  await agent.step([
    { name: "file_write", args: { path: "out.csv", content: "1" }, result: "Written." },
    { name: "file_read", args: { path: "in.csv" }, result: "2" },
    { name: "file_write", args: { path: "/etc/x", content: "" }, result: { text: "Read-only.", isError: true } },
    { name: "ask_user", args: { question: "Which day?" }, result: "周一", fromPerson: true },
  ]);
  agent.tell("steer", "Use UTC.");
  agent.tell("notice", "Your reply was empty.");

  const texts = userTexts(await workUntilSummaries(agent, 10));
  expect(texts.slice(0, -1)).toEqual([
    "You are the executor.",
    "Count the logs. Leave worker 17 alone.",
    "[At step 1 you asked]\nWhich day?\n[The user answered]\n周一",
    "[After step 1]\nUse UTC.",
  ]);
  expect(texts.at(-1)).toContain("Next: Go on.");
  expect(texts.at(-1)).toContain("Files changed lately: out.csv\n\nFiles read lately: in.csv");
  expect(texts.at(-1)).toContain("- b (running; after a): Report");
  expect(Math.max(...agent.entries("summarized").map(({ text }) => text.length))).toBeLessThan(2_000);
});

test("the model reads the originals, in passes that each start from the notes so far", async () => {
  let passes = 0;
  const agent = new TestAgent({ model: { window: 12_000 }, summarizer: () => notes(`Pass ${++passes}.`) });
  await workUntilSummaries(agent, 1, 1_500);
  const [entry] = agent.entries("summarized");
  const asked = agent.summaryRequests.map(textOf);
  expect(agent.entries("compacted")).not.toEqual([]);
  expect(asked.length).toBeGreaterThan(2);
  for (let step = 1; step <= (entry?.toStep ?? 0); step++) {
    expect(asked.filter((text) => text.includes(lines(`log-${step}`, 1_500)))).toHaveLength(1);
    expect(agent.files.get("transcript-root-1.txt")).toContain(lines(`log-${step}`, 1_500));
  }
  expect(asked[2]).toContain("Done: Pass 2.");
  expect(asked[2]).toContain("Leave worker 17 alone.");
  expect(entry?.text).toContain(`Done: Pass ${asked.length}.`);
  expect(agent.summaryRequests[0]).toMatchObject({ functions: [], responseSchema: { additionalProperties: false } });
});

test.each<[string, Partial<Reply>, string]>([
  ["prose", { text: "I read logs." }, "I read logs."],
  ["cut off", { text: '{"done": "Half a sent', finish: "length" }, "Half a sent"],
  ["empty", { text: "" }, "incomplete"],
  ["blank fields", { text: '{"done":"","findings":"","failures":"","next":""}' }, "incomplete"],
  ["a refusal", { text: "No.", finish: "refusal" }, "incomplete"],
])("a reply that is %s keeps the earlier notes, and is not asked for again", async (_, bad, shown) => {
  const replies = [{ text: `\`\`\`json\n${notes("The key is 42.").text}\n\`\`\`` }, bad];
  const agent = new TestAgent({ contextLimit: 4_000, summarizer: () => replies.shift() ?? {} });
  const summary = userTexts(await workUntilSummaries(agent, 2)).at(-1);
  expect(summary).toContain("Findings: The key is 42.");
  expect(summary).toContain(shown);
  expect(agent.summaryRequests).toHaveLength(2);
});

test("an error from the model passes through and leaves the summary due", async () => {
  const agent = new TestAgent({ contextLimit: 4_000 });
  while (nextReduction(agent.history, agent.now)?.kind !== "summary") await agent.work(1, 400);
  const plan = nextReduction(agent.history, agent.now) as SummaryPlan;
  await expect(summarize(agent.history, plan, () => Promise.reject(new Error("Outage")))).rejects.toThrow("Outage");
  expect(nextReduction(agent.history, agent.now)).toEqual(plan);
});

test("a summary request that overflows is split, and its count is not taken for the prompt's", async () => {
  const agent = new TestAgent({ contextLimit: 8_000, realWindow: 20_000, tells: ["promptTokens"] });
  const prompt = await workUntilSummaries(agent, 1, 1_500);
  expect(agent.entries("overflowed")).not.toEqual([]);
  expect(agent.summaryRequests.length).toBeGreaterThan(1);
  expect(textOf(prompt)).toContain(lines(`log-${agent.history.lastStep - 10}`, 1_500));
});

test("words past their cap give way to the task and the newest, and stay in a file", async () => {
  const agent = new TestAgent({ contextLimit: 4_000 });
  const rule = (n: number) => `Rule ${n}: ${"be careful ".repeat(30)}`;
  for (let n = 0; n < 60; n++) await agent.step([shell("log", 200)], {}, () => agent.tell("steer", rule(n)));
  const text = textOf(await agent.request());
  expect(text).toContain("Leave worker 17 alone.");
  expect(text).toContain(rule(50));
  expect(text).not.toContain(rule(0));
  expect(text).toMatch(/\d+ more of the user's messages still apply: \.\.\/context\/words-\*\.txt/);
  expect([...agent.files].some(([name, held]) => name.startsWith("words-") && held.includes(rule(0)))).toBe(true);
});

test("siblings summarise apart, each keeping its own brief and both tasks", async () => {
  const parent = new TestAgent({ contextLimit: 4_000 });
  await parent.work(5, 400);
  for (const id of ["6", "6-2"]) {
    const child = parent.fork(id);
    child.tell("brief", `Brief of ${id}.`);
    child.tell("task", `Task of ${id}.`);
    expect(userTexts(await workUntilSummaries(child, 2)).slice(0, -1)).toEqual([
      "Count the logs. Leave worker 17 alone.",
      `Brief of ${id}.`,
      `[After step 5]\nTask of ${id}.`,
    ]);
    expect(parent.files.has(`transcript-${id}-2.txt`)).toBe(true);
  }
});

test("the instructions of a tenant's agent that shares a context stay out of the files, which any key can read", async () => {
  const parent = new TestAgent({ contextLimit: 4_000 });
  const child = parent.fork("1");
  const definition = { ...AGENTS.executor, name: "refunds", instructions: "Never above 40 euros." };
  child.add({ ...child.entries("started").at(-1), definition });
  child.tell("brief", definition.instructions);
  expect(userTexts(await workUntilSummaries(child, 1))).toContain(definition.instructions);
  const grandchild = child.fork("1-1");
  grandchild.tell("brief", "You are the executor.");
  await workUntilSummaries(grandchild, 3);
  expect(parent.files.get("transcript-1-1.txt")).toContain("Count the logs.");
  expect([...parent.files.values()].join()).not.toContain("euros");
});

test("what the history holds and what a step journals do not grow with the task", async () => {
  const agent = new TestAgent({ contextLimit: 4_000 });
  const sizes = [];
  for (const summaries of [2, 20]) {
    await workUntilSummaries(agent, summaries);
    const journaled = JSON.stringify(agent.journal).length / agent.history.lastStep;
    sizes.push({ held: JSON.stringify(agent.history).length, journaled });
  }
  expect(sizes[1]?.held).toBeLessThan(1.1 * (sizes[0]?.held ?? 0));
  expect(sizes[1]?.journaled).toBeLessThan(1.1 * (sizes[0]?.journaled ?? 0));
});

test("a summary marks what it has of files as old, lists their paths as text, and keeps their images", async () => {
  const agent = new TestAgent({ contextLimit: 4_000 });
  const image = { text: "[png image]", isError: false, images: [{ mediaType: "image/png", base64: "AAAA" }] };
  const read = (path: string) => ({ name: "file_read", args: { path }, result: image });
  await agent.step([read("a.png"), read("b\nPlan: c.png"), read("../context/7.png")]);
  const plan = planSummary(agent.history, agent.history.parts.length);
  const { entry, files } =
    (await summarize(agent.history, plan, async () => ({ ...notes("Seen."), finish: "stop" }))) ?? {};
  expect(entry?.text).toContain("show files as they were then");
  expect(entry?.text.split("\n").at(-1)).toBe('Files read lately: a.png, "b\\nPlan: c.png"');
  expect(files?.[0]?.text).toMatch(/^This is a record.*not as it is now/);
  expect(files).toContainEqual({ name: "1.png", text: "AAAA", encoding: "base64" });
});

test("of a conversation that was brought along, the user's words are kept and the replies are summarised", async () => {
  const read: string[] = [];
  const summarizer = (prompt: Prompt) => {
    read.push(textOf(prompt));
    return notes("A refund was promised.");
  };
  const agent = new TestAgent({ contextLimit: 4_000, summarizer });
  const turns = [
    { role: "user", text: "It is order A-17." },
    { role: "agent", text: "You will get 12 euros back." },
  ] as const;
  agent.add({ type: "brought", turns: [...turns] });
  const texts = userTexts(await workUntilSummaries(agent, 1));
  expect(read[0]).toContain("## assistant\nYou will get 12 euros back.");
  expect(texts).toContain("It is order A-17.");
  expect(texts.join()).not.toContain("12 euros");
});
