// The `browser` function. Its work is done by tools/browser, which runs in the sandbox like any command.
import type { CallResult, SandboxCall } from "@cuebus/protocol";
import type { Channel } from "./channel.ts";
import { readFile } from "./file-read.ts";
import type { Caller } from "./outside/logbook.ts";

/** Paths as the model sees them. */
const VISITED = "../home/.browser/visited";
const screenshotOf = (callId: string): string => `../home/screenshots/${callId}.png`;

/** Paths inside the sandbox. */
export interface BrowserTools {
  script: string;
  playwright: string;
  chromium: string;
}

export interface Browsing {
  callId: string;
  agent: string;
  args: Extract<SandboxCall, { name: "browser" }>["args"];
  takesImages: boolean;
}

export function browserScript(
  { script, ...programs }: BrowserTools,
  { callId, agent, args }: Browsing,
  keyHash: string,
): { text: string; args: string[] } {
  const request = JSON.stringify({ ...args, agent, screenshot: screenshotOf(callId), visited: VISITED });
  // JSON has no line breaks, so nothing in it can end the document. Node starts sooner with no proxy of its own.
  return {
    text: `NODE_USE_ENV_PROXY= exec node "$@" <<'END'\n${request}\nEND`,
    args: [script, JSON.stringify({ ...programs, keyHash })],
  };
}

export async function withScreenshot(channel: Channel, browsing: Browsing, result: CallResult): Promise<CallResult> {
  if (browsing.args.action !== "screenshot" || result.isError) return result;
  const { text, images } = await readFile(channel, { path: screenshotOf(browsing.callId) }, browsing.takesImages);
  return { ...result, text: result.text + text, ...(images && { images }) };
}

/** A page may load parts from dozens of hosts. A person is asked only about those that the browser went to itself. */
export async function dropIncidentalNeeds(channel: Channel, { needs }: Caller): Promise<void> {
  if (needs.size === 0) return;
  const { text } = await readFile(channel, { path: VISITED }, false);
  const visited = new Set(text.split("\n"));
  for (const [key, { kind, target }] of needs) if (kind === "host" && !visited.has(target)) needs.delete(key);
}
