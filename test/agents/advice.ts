// An agent that meets many kinds of text, and the words that would advise it of a function that it lacks.
import { FUNCTIONS } from "@cuebus/functions";
import { atOnce, call, delegate, shell } from "../support/index.ts";

const ALL = FUNCTIONS.map(({ name }) => name);
const READING = ["file_read", "grep", "knowledge_search"];
export const HAS = {
  executor: ALL.filter((name) => !["submit_result", "browser", "web_search"].includes(name)),
  planner: [...READING, "glob", "update_plan", "delegate", "ask_user", "propose_memory"],
  knowledge: READING,
  // Its shell has a program of that name.
  registry: ["shell", "grep"],
};
/** Advice that does without the function's name. */
const PARAPHRASES = {
  shell: /(with|use|in) (a|the) command|command such as|`api |--help|\b(sed|iconv|unzip|pdftotext|run it)\b/i,
  ask_user: /ask the user/i,
};
const WRITING = /in a file|(?<!If you can )\bwrite (the key|files)/i;

export const FILES = {
  "AGENTS.md": "Be exact.\n",
  "sub/AGENTS.md": "Be brief.\n",
  ".agents/skills/sums/SKILL.md": "---\nname: sums\ndescription: Adds numbers up.\n---\nAdd them.\n",
  "long.txt": "a line of some length\n".repeat(3_000),
  "latin.txt": Buffer.from("caf\xe9\n", "latin1"),
  "data.bin": Buffer.alloc(64),
  "old.doc": Buffer.from("d0cf11e0a1b11ae1000000000000", "hex"),
  "files.zip": Buffer.from("PK\x03\x04\0\0\0\0"),
  "cut.png": Buffer.from("89504e470d0a1a0a0000", "hex"),
};
const UNREADABLE = ["latin.txt", "data.bin", "old.doc", "files.zip", "cut.png", "sub", "lung.txt", "/workspace/a"];
const MISTAKES = [
  ...UNREADABLE.map((path) => call("file_read", { path })),
  call("file_edit", { path: "long.txt", old: "a lime", new: "" }),
  call("grep", { pattern: "line" }),
  call("grep", { pattern: "(" }),
  call("glob", { pattern: "*.none" }),
  call("delegate", { instruction: "Go on.", step: "none" }),
  call("ask_user", {}),
  shell("api help none; cat long.txt"),
];

/** An agent that makes mistakes, repeats itself and, with no schema, goes on until it is summarised. */
export function probe(stack, agent, has, schema) {
  const own = MISTAKES.filter(({ calls: [{ name }] }) => has.includes(name));
  const read = agent === "registry" ? shell("head -c 7000 long.txt") : call("file_read", { path: "long.txt" });
  const unknown = call("nothing", {});
  // No compaction shortens these, and the last ten steps stay whole.
  const many = Array.from({ length: schema ? 0 : 60 }, (_, n) => call("nothing", { n }));
  const steps = [atOnce(...own, ...many), unknown, unknown, unknown, read, ...many.slice(0, 6)];
  const ending = { answer: (job) => (job.lastPrompt.includes("reply was empty") ? "Here." : " ") };
  const job = stack.provider.job({ steps, ...(schema ? { result: 1 } : ending) });
  return { job, has, step: delegate(job, { agent, output_schema: schema }) };
}

export function adviceBeyond(has) {
  const lacked = ALL.filter((name) => !has.includes(name));
  return [
    ...lacked.flatMap((name) => [new RegExp(`\\b${name}\\b(?![=:])`, "i"), PARAPHRASES[name] ?? []].flat()),
    ...(has.includes("shell") ? [] : [WRITING]),
  ];
}
