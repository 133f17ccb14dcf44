import { expect, it } from "vitest";
import { expectedTags, ReasoningSplitter, type SplitOptions } from "./inline-reasoning.ts";
import { converse } from "./testing/conversation.ts";

function split(text: string, size: number, options: SplitOptions = {}) {
  const streamed = { text: "", reasoning: "" };
  const splitter = new ReasoningSplitter((delta) => {
    streamed[delta.kind] += delta.text;
  }, expectedTags(options));
  for (let at = 0; at < text.length; at += size) splitter.push(text.slice(at, at + size));
  return { answer: text.slice(splitter.end()), ...streamed };
}
const SIZES = [1, 2, 3, 5, 8, 13, 1000];

it.each([
  ["<think>\nMaybe 41.\n</think>\n\n42", "42"],
  ["\n<think>hmm</think> it is 42", "it is 42"],
  ["<think> maybe 41 </think> 42", "42"],
  ["<think></think>42", "42"],
  ["<think>One.</think>\n<think>Two.</think>\n42", "42"],
  ["<think>I should list the files.</think>\n", ""],
  ["<think>\nIt never ends <", ""],
  ["<think>They ask about `</think>`.</think>It ends <think> and </think>.", "It ends <think> and </think>."],
  ['<think>Hm.</think>```json\n{"a":1}\n```', '```json\n{"a":1}\n```'],
  ["<thinking>Hm.</thinking>42", "42"],
  ["<thought>Hm.</thought>42", "42"],
  ["<reasoning>Hm.</reasoning>42", "42"],
  ["<seed:think>Hm.</seed:think>42", "42"],
  ["[THINK]Hm.[/THINK]42", "42"],
  ["◁think▷Hm.◁/think▷42", "42"],
  ["<|channel>thought\nHm.<channel|>42", "42"],
  ["<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>42", "42"],
  ["</think>\n\n42", "42"],
])("leaves of %j only %j, however it is cut", (text, answer) => {
  for (const size of SIZES) expect(split(text, size)).toMatchObject({ answer, text: answer });
});

it.each([
  "Maybe 41.\n</think>\n\n42",
  "Maybe 41</think>42",
  "Maybe 41. </think>\n42",
  "Is `</think>` the end?\n```sh\nls\n```\n</think>\n42",
])("finds the reasoning that a template opened in %j", (text) => {
  for (const size of SIZES) {
    expect(split(text, size).answer).toBe("42");
    expect(split(text, size, { mayStartInside: true })).toMatchObject({ answer: "42", text: "42" });
  }
});

it.each([
  "Qwen writes <think>its reasoning</think> first.",
  "<think> opens the reasoning and </think> closes it.",
  "<think> is a tag.",
  "`<think>` opens it.",
  "It ends with </think>",
  "The tag is </think>\nand the answer follows.",
  "Split on `x</think>y` here.",
  'Split on "</think>" here.',
  "For example:\n```\nHm.\n</think>\n42\n```",
  "For example:\n<think>\nHm.\n</think>\n42",
  "For example:\n~~~\nHm.\n</think>\n~~~\nThat is all.",
  "Line 3 is:\n\n    </think>\n\nRemove it.",
  '{"sample":"Hm.</think>42"}',
  "<thinker>Kant</thinker>",
  "<doc>\n<reasoning>Why</reasoning>\n</doc>",
  "  1 < 2 </",
  "<thi",
])("keeps %j whole", (text) => {
  for (const size of SIZES) {
    for (const mayStartInside of [false, true]) {
      expect(split(text, size, { mayStartInside })).toEqual({ answer: text, text, reasoning: "" });
    }
  }
});

it.each(["chat", "responses", "anthropic"] as const)("gives it back to the model alone, on %s", async (api) => {
  const talk = await converse({ api });
  const reply = await talk.step({ text: "<think>Hm.</think>\nLooking.", calls: [{ name: "shell" }], reasoning: "So." });
  expect(reply.text).toBe("Looking.");
  const streamed = (kind: string) => talk.deltas.flatMap((delta) => (delta.kind === kind ? delta.text : [])).join("");
  expect([streamed("reasoning"), streamed("text")]).toEqual(["So.Hm.", "Looking."]);
  await talk.step("Done.");
  expect(talk.server.requests[1]?.raw).toMatch(/"<think>Hm.<\/think>\\nLooking."/);
  expect(talk.server.requests[1]?.raw).toContain('"So."');
});

it("streams no reasoning as text once the model's template, or its name, is known to open it", async () => {
  for (const [name, texts] of [
    ["mine", "Hm.\n4142"],
    ["deepseek-r1", "4142"],
  ]) {
    const talk = await converse({ spec: { name } });
    await talk.step("Hm.\n</think>\n41");
    await talk.step("No.\n</think>\n42");
    expect(talk.deltas.flatMap(({ kind, text }) => (kind === "text" ? text : [])).join("")).toBe(texts);
  }
});

it("keeps an answer that quotes a closing tag from a file, unless its model is known to write one", async () => {
  const text = "The stray lines are:\nlog.txt:3:</think>\nRemove them.";
  const talk = await converse({});
  await talk.step({ calls: [{ name: "shell" }] });
  talk.messages.at(-1).text = "log.txt:3:</think>";
  expect((await talk.step(text)).text).toBe(text);
  expect(split("Hm.\n</think>\n42", 3, { sources: ["</think>"], mayStartInside: true }).answer).toBe("42");
});

it("keeps a part that the user asked for", async () => {
  const talk = await converse({});
  talk.messages.push({ role: "user", text: "Explain in <reasoning> tags, then answer." });
  expect((await talk.step("<reasoning>Why</reasoning> 42")).text).toBe("<reasoning>Why</reasoning> 42");
});
