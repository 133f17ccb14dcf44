// The model's functions, from a call to its result.
import { contextFileOf, contextPathOf } from "@cuebus/context";
import type { AgentRef, CallResult, SandboxCall } from "@cuebus/protocol";
import { headOf } from "@cuebus/system";
import type { ContentWriter, TreeEntry } from "@cuebus/workspace";
import { z } from "zod";
import { type Browsing, browserScript, dropIncidentalNeeds, withScreenshot } from "./browser.ts";
import { Refusal, SandboxLost } from "./channel.ts";
import { readFile } from "./file-read.ts";
import { withLastLine } from "./notices.ts";
import { Output } from "./output.ts";
import type { Caller } from "./outside/logbook.ts";
import type { Sandbox } from "./sandbox.ts";
import { describeLimit, type Ending, failureOf, Halted, runScript, type Script } from "./script.ts";
import { BAD_PATH, searchScript } from "./search.ts";
import { MB } from "./settings.ts";

const MAX_SEARCH_MB = 8;
/** The browser gives up on a page sooner by itself. */
const BROWSER_SECONDS = 120;

export interface Call {
  from: AgentRef;
  callId: string;
  /** Hears what the call does beyond the sandbox. */
  caller: Caller;
  call: SandboxCall;
  takesImages: boolean;
}

export interface Performed {
  result: CallResult;
  /** The call's file in `../context`, and whether the sandbox has it already. */
  offloaded?: { entry: TreeEntry; present: boolean };
  /** The sandbox ended during the call. `result` holds the output until then. */
  lost?: SandboxLost;
  /** The sandbox was halted during the call, and still has its files. `result` holds the output until then. */
  isCutShort?: boolean;
}

/** A call with no effects needs no record of its start, and can be repeated. */
export const hasEffects = ({ name }: SandboxCall): boolean => !["file_read", "glob", "grep"].includes(name);

export async function perform(sandbox: Sandbox, request: Call, writer: ContentWriter): Promise<Performed> {
  const { call } = request;
  try {
    return await dispatch(sandbox, request, writer);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const subject = ("path" in call.args && call.args.path) || call.name;
    // Models guess at where the workspace is mounted.
    const isGuess = subject.startsWith("/") && /^(No such file|Read-only)/.test(error.message);
    const advice = isGuess ? ". For a file of the workspace, use a relative path." : "";
    return { result: { text: `${headOf(subject, 300).toWellFormed()}: ${error.message}${advice}`, isError: true } };
  }
}

async function dispatch(
  sandbox: Sandbox,
  { from, callId, caller, call, takesImages }: Call,
  writer: ContentWriter,
): Promise<Performed> {
  const { channel, settings } = sandbox;
  const succeed = (text: string): Performed => ({ result: { text, isError: false } });
  switch (call.name) {
    case "file_read":
      return { result: await readFile(channel, call.args, takesImages) };
    case "file_write": {
      const body = Buffer.from(call.args.content);
      await channel.ask({ op: "write", path: call.args.path }, z.unknown(), { body });
      return succeed(`Wrote ${body.length} bytes.`);
    }
    case "file_edit": {
      const { path, old, all = false } = call.args;
      const request = { op: "edit", path, old: old.toWellFormed(), new: call.args.new.toWellFormed(), every: all };
      const { count } = await channel.ask(request, z.object({ count: z.int() }));
      return succeed(count === 1 ? "Edited." : `Replaced ${count} matches.`);
    }
    case "shell": {
      const script = {
        text: call.args.command.toWellFormed(),
        seconds: Math.min(call.args.timeout_seconds ?? settings.timeoutSeconds, settings.maxTimeoutSeconds),
        keepBytes: sandbox.outputRoom,
        maxBytes: settings.maxOutputMb * MB,
      };
      return sandbox.exits.forCommand(caller, (route) =>
        capture(sandbox, callId, { ...script, route }, writer, (ending) => {
          const failure = failureOf(ending, script, settings);
          return { lastLine: failure, isError: failure !== undefined };
        }),
      );
    }
    case "browser":
      return browse(sandbox, { callId, agent: from.id, args: call.args, takesImages }, caller, writer);
    case "glob":
    case "grep": {
      const maxBytes = Math.min(MAX_SEARCH_MB * MB, sandbox.outputRoom);
      const bounds = { seconds: settings.timeoutSeconds, keepBytes: maxBytes, maxBytes };
      const script = { ...searchScript(call, [".git", ...settings.unstoredFolders]), ...bounds };
      return capture(sandbox, callId, script, writer, judgeSearch);
    }
  }
}

function browse(sandbox: Sandbox, browsing: Browsing, caller: Caller, writer: ContentWriter): Promise<Performed> {
  const { browser, channel, exits, settings } = sandbox;
  if (!browser) throw new Refusal("this sandbox has no browser");
  const bounds = { seconds: BROWSER_SECONDS, keepBytes: sandbox.outputRoom, maxBytes: settings.maxOutputMb * MB };
  const judge = ({ status, endedBy }: Ending): Verdict => ({
    lastLine: endedBy ? `killed: ${describeLimit(endedBy, settings)}` : undefined,
    isError: status !== 0,
  });
  return sandbox.browsingInTurn(async () => {
    const performed = await exits.forBrowser(caller, (route, keyHash) => {
      const script = { ...browserScript(browser, browsing, keyHash), ...bounds, route };
      return capture(sandbox, browsing.callId, script, writer, judge);
    });
    if (performed.lost || performed.isCutShort) return performed;
    await dropIncidentalNeeds(channel, caller);
    return { ...performed, result: await withScreenshot(channel, browsing, performed.result) };
  });
}

interface Verdict {
  lastLine?: string | undefined;
  isError: boolean;
}

function judgeSearch({ status, endedBy }: Ending, output: Output): Verdict {
  if (endedBy) return { lastLine: `stopped at the ${endedBy} limit; narrow the search`, isError: true };
  if (output.bytes === 0) return { lastLine: "no matches", isError: false };
  // A file that could not be read also makes ripgrep fail, but with no message.
  return { isError: status >= BAD_PATH || (status !== 0 && output.start.startsWith("rg: ")) };
}

async function capture(
  sandbox: Sandbox,
  callId: string,
  script: Script,
  writer: ContentWriter,
  judge: (ending: Ending, output: Output) => Verdict,
): Promise<Performed> {
  const path = contextPathOf(contextFileOf(callId));
  const output = new Output(sandbox.folder, path);
  try {
    const ending = await runScript(sandbox.channel, script, output).catch((error) =>
      error instanceof SandboxLost || error instanceof Halted ? error : Promise.reject(error),
    );
    const lost = ending instanceof SandboxLost;
    const isCutShort = ending instanceof Halted;
    const { lastLine, isError }: Verdict = lost || isCutShort ? { isError: true } : judge(ending, output);
    const { text, file } = await output.finish(writer);
    return {
      result: { text: withLastLine(text, lastLine), isError, ...(file && { offloaded: true }) },
      ...(file && { offloaded: { entry: { path, node: file }, present: output.spilled } }),
      ...(lost && { lost: ending }),
      isCutShort,
    };
  } finally {
    await output.close();
  }
}
