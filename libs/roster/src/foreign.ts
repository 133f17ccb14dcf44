// The keys of other harnesses' agent files. One that restricts an agent takes effect or is refused, and is never passed over.

import { functionsOf } from "@cuebus/functions";
import { AGENTS } from "@cuebus/protocol";
import { nameSome } from "@cuebus/system";
import { type Entry, quote } from "./entries.ts";
import type { Warn } from "./keys.ts";

/** Theirs for ours. */
export const SYNONYMS = new Map([
  ["effort", "reasoning_effort"],
  ["max_turns", "max_steps"],
  ["steps", "max_steps"],
]);

/** These say how an agent is shown, filed or sampled, or give it something. It can do no more without them. */
const WITHOUT_EFFECT = new Set(
  (
    "argument_hint author background category color dependencies disable_model_invocation display_name emoji handoffs " +
    "hidden icon id infer initial_prompt isolation license mcp_servers memory metadata tags target temperature " +
    "title top_p type user_invocable version"
  ).split(" "),
);

/** Any other `mode` is a slip for `model`. */
export const hasNoEffect = (entry: Entry): boolean =>
  entry.key === "mode" ? /^(primary|subagent|agent|all)$/.test(entry.text()) : WITHOUT_EFFECT.has(entry.key);

export const RESTRICTIONS = new Set([
  "permission",
  "permissions",
  "permission_mode",
  "readonly",
  "sandbox_mode",
  "hooks",
]);

export const TOOL_KEYS = new Set(["tools", "allowed_tools", "disallowed_tools"]);

const ALL = functionsOf(AGENTS.executor);

/** By their names in Claude Code, OpenCode and Copilot, in lower case. */
const TOOLS = new Map(
  Object.entries({
    shell: "bash execute runcommands runinterminal execute/runinterminal",
    file_read: "read readfile read/readfile notebookread",
    file_write: "write createfile edit/createfile edit/editfiles editfiles",
    file_edit: "edit multiedit patch notebookedit edit/editfiles editfiles",
    glob: "glob ls list search codebase search/codebase search/filesearch",
    grep: "grep search codebase search/codebase search/textsearch",
    browser: "webfetch fetch web web/fetch",
    web_search: "websearch web",
    delegate: "task agent runsubagent agent/runsubagent",
    update_plan: "todowrite todoread todo todos",
    ask_user: "askuserquestion question",
  }).map(([ours, theirs]) => [ours, theirs.split(" ")]),
);

function functionsFor(tool: string): string[] {
  const name = tool.toLowerCase();
  return name === "*" ? ALL : ALL.filter((ours) => ours === name || TOOLS.get(ours)?.includes(name));
}

/** The functions that stand for the tools which these entries leave an agent. */
export function functionsLeftBy(entries: [Entry, ...Entry[]], warn: Warn): string[] {
  const unknown = new Set<string>();
  const granted = (tools: string[]): string[] =>
    tools.flatMap((tool) => {
      // `Bash(git diff:*)` has none, since a shell here runs any command.
      const functions = functionsFor(tool);
      if (functions.length === 0) unknown.add(tool);
      return functions;
    });
  // To deny a part of a tool is to deny all of it. A name that is not known may be a slip for one that is.
  const denied = (entry: Entry, tools: string[]): string[] =>
    tools.flatMap((tool) => {
      const name = tool.replace(/\(.*/s, "");
      const functions = functionsFor(name);
      if (functions.length > 0 || /^mcp[_-]/.test(name)) return functions;
      throw entry.place.refuse(
        `${entry.label} denies ${quote(tool)}, which is not known here. List what it may call in functions`,
      );
    });

  let left = ALL;
  const keep = (functions: string[]): string[] => left.filter((name) => functions.includes(name));
  const drop = (functions: string[]): string[] => left.filter((name) => !functions.includes(name));
  for (const entry of entries) {
    const switches = entry.key === "tools" ? entry.entries : undefined;
    if (switches) {
      const { on = [], off = [] } = Object.groupBy(switches, stateOf);
      const [named, others] = [on.map(({ label }) => label), off.map(({ label }) => label)];
      if (others.includes("*")) left = keep(granted(named));
      // To OpenCode, writing and editing are one permission.
      const tools = others.flatMap((tool) =>
        tool === "*" ? [] : /^(write|edit)$/.test(tool) ? ["write", "edit"] : tool,
      );
      left = drop(denied(entry, tools));
    } else {
      const tools = entry.items().map(({ text }) => text);
      left = entry.key === "disallowed_tools" ? drop(denied(entry, tools)) : keep(granted(tools));
    }
  }
  const [{ place, label }] = entries;
  const lost = unknown.size > 0 ? `. Nothing stands for ${nameSome([...unknown], 300)}` : "";
  warn(place.say(`${label} was read as "functions: [${left.join(", ")}]"${lost}`));
  return left;
}

function stateOf(entry: Entry): "on" | "off" {
  const text = entry.text().toLowerCase();
  if (text === "true" || text === "false") return text === "true" ? "on" : "off";
  throw entry.place.refuse(`the tool ${quote(entry.label)} must be true or false`);
}
