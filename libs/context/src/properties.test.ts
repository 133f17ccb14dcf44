import type { Prompt } from "@cuebus/protocol";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { applyEntry, buildPrompt, emptyHistory, explain } from "./index.ts";
import { Impossible, notes, type ScriptedCall, TestAgent, textOf, unmarked } from "./testing/agent.ts";

const body = fc.record({
  unit: fc.constantFrom("plain words\n", "😀", "a😀", "汉字文本\n", '"quoted" \\ \r\n', "half \ud83d "),
  chars: fc.oneof({ weight: 5, arbitrary: fc.nat(400) }, { weight: 3, arbitrary: fc.nat(4_000) }, fc.nat(20_000)),
});
const call = fc.record({
  name: fc.constantFrom("shell", "file_write", "file_edit", "file_read", "delegate", "ask_user", "other", "broken"),
  input: body,
  output: body,
  isError: fc.boolean(),
});
const step = fc.record({
  kind: fc.constant("step" as const),
  calls: fc.array(call, { maxLength: 3 }),
  said: body,
  steer: fc.option(body, { freq: 2 }),
});
const action = fc.oneof(
  { weight: 16, arbitrary: step },
  fc.record({ kind: fc.constantFrom("child" as const, "follow-up" as const), task: body }),
  fc.record({ kind: fc.constant("wait" as const) }),
);
const anyOptions = fc.record({
  compaction: fc.constantFrom("economy" as const, "threshold" as const),
  contextLimit: fc.constantFrom(undefined, 3_000, 30_000),
  model: fc.record({ window: fc.constantFrom(4_000, 16_000, 200_000), cacheTtlMs: fc.constant(300_000) }),
  realWindow: fc.constantFrom(undefined, 6_000, 20_000),
  tells: fc.subarray(["window" as const, "promptTokens" as const]),
  bytesPerToken: fc.constantFrom(2, 4, 5),
  summarizer: fc.constantFrom(
    () => notes("笔记😀".repeat(3_000)),
    () => ({ text: '{"done": "cut o', finish: "length" as const }),
    () => notes("Short."),
  ),
});
/** Tight bounds reduce long before the economy rule would, so some histories get room. */
const options = fc.oneof({ weight: 4, arbitrary: anyOptions }, fc.constant({ model: { cacheTtlMs: 300_000 } }));

function expectSound({ messages }: Prompt): void {
  const open: string[] = [];
  for (const message of messages) {
    const strings = [message.text, ...("calls" in message ? message.calls.map((made) => made.arguments) : [])];
    if (!strings.every((text) => text.isWellFormed())) expect.fail("A string is not well formed.");
    if (message.role === "tool") expect(message.providerId).toBe(open.shift());
    else if (open.length > 0) expect.fail("A call has lost its result.");
    if (message.role === "assistant") open.push(...message.calls.map((made) => made.providerId));
  }
  expect(open).toEqual([]);
  expect(messages.filter((message) => message.breakpoint).length).toBeLessThanOrEqual(4);
}

function scriptedCall(name: string, input: string, text: string, isError: boolean): ScriptedCall {
  const args = {
    shell: { command: input },
    file_write: { path: "a.txt", content: input },
    file_edit: { path: "a.txt", old: "x", new: input },
    file_read: { path: input },
    delegate: { instruction: input },
    ask_user: { question: input },
    other: { note: input },
  }[name];
  return { name, args: args ?? `{"cut": ${input}`, result: { text, isError }, fromPerson: name === "ask_user" };
}

test("random histories only grow between reductions, stay whole, lose nothing and replay alike", async () => {
  const seen = new Set<string>();
  const property = fc.asyncProperty(
    options,
    fc.array(action, { minLength: 15, maxLength: 45, size: "max" }),
    async (given, actions) => {
      let agent = new TestAgent(given);
      const texts: string[] = [];
      const write = ({ unit, chars }: { unit: string; chars: number }): string => {
        texts.push(`<${texts.length}>${unit.repeat(chars / unit.length)}</${texts.length}>`);
        return texts.at(-1) ?? "";
      };
      const check = (): void => {
        for (const [index, { prompt, reduced }] of agent.requests.entries()) {
          expectSound(prompt);
          const before = unmarked(agent.requests[index - 1]?.prompt ?? prompt);
          if (!reduced) expect(unmarked(prompt).slice(0, before.length)).toEqual(before);
        }
        for (const prompt of agent.summaryRequests) expectSound(prompt);
        for (const { trigger } of agent.entries("compacted")) seen.add(trigger);
        for (const { type } of [...agent.entries("summarized"), ...agent.entries("overflowed")]) seen.add(type);
      };

      try {
        for (const [index, next] of actions.entries()) {
          if (next.kind === "wait") agent.now += 600_000;
          else if (next.kind === "step") {
            const calls = next.calls.map((c) => scriptedCall(c.name, write(c.input), write(c.output), c.isError));
            const reply = { text: write(next.said), native: { signature: index } };
            await agent.step(calls, reply, () => next.steer && agent.tell("steer", write(next.steer)));
          } else {
            if (next.kind === "child") await agent.request();
            check();
            agent = agent.fork(next.kind === "child" ? `c${index}` : undefined);
            agent.tell("brief", `Brief ${index}.`);
            agent.tell("task", write(next.task));
          }
        }
        await agent.request();
      } catch (error) {
        if (error instanceof Impossible) expect.fail(`Every window here holds the instructions. ${error.message}`);
        throw error;
      }
      check();

      const prompt = buildPrompt(agent.history);
      const reachable = [textOf(prompt), ...agent.files.values()];
      expect(reachable.every((text) => text.isWellFormed())).toBe(true);
      const lost = texts.filter((text) => {
        const forms = [text.toWellFormed(), JSON.stringify(text).slice(1, -1)];
        return !reachable.some((place) => forms.some((form) => place.includes(form)));
      });
      expect(lost.map((text) => text.slice(0, 20))).toEqual([]);
      for (const [, name = ""] of reachable.join("\n").matchAll(/\.\.\/context\/([\w.-]+\.txt)/g)) {
        if (!agent.files.has(name)) expect.fail(`A pointer leads to ${name}, which was never stored.`);
      }

      const replica = emptyHistory();
      for (const { entry } of agent.journal) applyEntry(replica, entry);
      expect(buildPrompt(replica)).toEqual(prompt);
      expect(explain(agent.journal).steps.filter(({ miss }) => miss?.cause === "unplanned")).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 90, endOnFailure: true });
  expect([...seen].sort()).toEqual(["cold_cache", "economy", "overflowed", "summarized", "threshold", "window"]);
});
