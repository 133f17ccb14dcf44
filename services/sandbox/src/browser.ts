// The sandbox's browser. Its work is done by tools/browser, which runs in the sandbox like any command.
import { readFile, type SandboxTools } from "@cuebus/functions";
import type { Caller } from "./outside/logbook.ts";

/** As the model sees it. */
const VISITED = "../home/.browser/visited";

/** Paths inside the sandbox. */
export interface BrowserTools {
  script: string;
  playwright: string;
  chromium: string;
}

export function browserScript(
  { script, ...programs }: BrowserTools,
  request: object,
  keyHash: string,
): { text: string; args: string[] } {
  const json = JSON.stringify({ ...request, visited: VISITED });
  // JSON has no line breaks, so nothing in it can end the document. Node starts sooner with no proxy of its own.
  return {
    text: `NODE_USE_ENV_PROXY= exec node "$@" <<'END'\n${json}\nEND`,
    args: [script, JSON.stringify({ ...programs, keyHash })],
  };
}

/** A page may load parts from dozens of hosts. A person is asked only about those that the browser went to itself. */
export async function dropIncidentalNeeds(tools: SandboxTools, { needs }: Caller): Promise<void> {
  if (needs.size === 0) return;
  const { text } = await readFile({ path: VISITED }, tools);
  const visited = new Set(text.split("\n"));
  for (const [key, { kind, target }] of needs) if (kind === "host" && !visited.has(target)) needs.delete(key);
}
