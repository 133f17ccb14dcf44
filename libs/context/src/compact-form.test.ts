import { expect, test } from "vitest";
import { compactStep, holdsCompactForm } from "./compact-form.ts";
import { isStep, type Step } from "./history.ts";
import { lines, type ScriptedCall, TestAgent } from "./testing/agent.ts";

const LONG = lines("text", 1_000);

async function compacted(call: Partial<ScriptedCall>, text = "") {
  const agent = new TestAgent();
  await agent.step([{ name: "shell", args: { command: "ls" }, result: "ok", ...call }], { text });
  const { form, files } = compactStep(agent.history.parts.find(isStep) as Step);
  const args = JSON.parse(form.calls[0]?.arguments ?? "null");
  return { text: form.text, args, result: form.calls[0]?.result, files: new Map(files.map((f) => [f.name, f.text])) };
}

test("a short step stays as it is", async () => {
  expect(await compacted({}, "I list the files.")).toEqual({ args: null, files: new Map() });
});

test("an output and a written file become pointers, and a copied pointer is recognised", async () => {
  const form = await compacted({ name: "file_write", args: { path: "a.py", content: LONG }, result: `${LONG}!` });
  expect(form).toEqual({
    args: { path: "a.py", content: "[moved to ../context/1.content.txt]" },
    result: "[moved to ../context/1.txt]",
    files: new Map([
      ["1.content.txt", LONG],
      ["1.txt", `${LONG}!`],
    ]),
  });
  expect([form.args.content, `${form.result}\n`].map(holdsCompactForm)).toEqual([true, true]);
});

test.each([
  ["shell", "command"],
  ["file_edit", "old"],
  ["file_edit", "new"],
  ["delegate", "instruction"],
  ["constructor", "anything"],
])("a long argument of %s, %s, can be read back and is recognised if copied", async (name, key) => {
  const { args, files } = await compacted({ name, args: { [key]: LONG, limit: 3 } });
  expect(args[key].length).toBeLessThan(400);
  expect(args.limit).toBe(3);
  expect(holdsCompactForm(args[key])).toBe(true);
  expect(files.get(`1.${key}.txt`)).toBe(LONG);
});

test("a structured argument is stored a value to a line", async () => {
  const result = Array.from({ length: 100 }, (_, n) => `row ${n}`);
  const { files } = await compacted({ name: "submit_result", args: { result } });
  expect(files.get("1.result.txt")?.split("\n")).toContain(' "row 7",');
});

test.each([
  ["not JSON", `{"command": "${LONG}`],
  ["an array", JSON.stringify([LONG])],
  ["keyed by a path", JSON.stringify({ "../x": LONG })],
])("arguments that are %s are stored as they came", async (_, raw) => {
  const { args, files } = await compacted({ args: raw });
  expect(Object.keys(args)).toEqual(["arguments"]);
  expect(files.get("1.arguments.txt")).toBe(raw);
});

test("failures keep their error and their status", async () => {
  const command = await compacted({ result: { text: `${LONG}make: no rule\n[exit 2]`, isError: true } });
  expect(command.result).toMatch(/^\[moved to \.\.\/context\/1\.txt\]\n….*make: no rule\n\[exit 2\]$/s);
  const edit = await compacted({ name: "file_edit", result: { text: `No match.\n${LONG}`, isError: true } });
  expect(edit.result).toMatch(/^No match\./);
});

test("an offloaded output's file is pointed at and never written again", async () => {
  const form = await compacted({ result: lines("big", 20_000) });
  expect(form).toMatchObject({ result: "[moved to ../context/1.txt]", files: new Map() });
});

test("a person's answer stays whole, and a long remark of the model's does not", async () => {
  const form = await compacted({ name: "ask_user", args: { question: "Why?" }, result: LONG, fromPerson: true }, LONG);
  expect(form.result).toBeUndefined();
  expect(form.text).toMatch(/^text begins.*…\[moved to \.\.\/context\/said-root-1\.txt\]$/s);
});

test.each([
  [true, "cat > a.py <<'EOF'\n[moved to ../context/7.content.txt]\nEOF"],
  [true, "[moved to ../context/7.txt]\n…no rule\n[exit 2]"],
  [false, "cp ../context/7.content.txt a.py"],
  [false, "grep -F '[moved to ../context/7.txt]' notes.md"],
  [false, "Old outputs look like this:\n\n[moved to ../context/7.txt]\n"],
  [false, "[moved to ../context/7.txt] is what I saw."],
  [false, "[moved to the archive]"],
  [false, ""],
])("holdsCompactForm is %s for %j", (expected, text) => {
  expect(holdsCompactForm(text)).toBe(expected);
});
