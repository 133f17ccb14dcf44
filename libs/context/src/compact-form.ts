// The compact form of a step: the same calls and results, less whatever can be read back from `../context`.
import { functionNamed } from "@cuebus/functions";
import type { CompactForm, ContextFile } from "@cuebus/protocol";
import { headOf, tailOf } from "@cuebus/system";
import { parseArguments } from "./arguments.ts";
import { contextFile, contextFileOf, contextPathOf } from "./context-files.ts";
import type { Step, StepCall } from "./history.ts";

/** A text is cut only if that drops more characters than this. A pointer takes about half of them. */
const WORTH_CUTTING = 60;

// How many leading characters stay, unless the function says otherwise. Of a result that is no failure, none do.
const KEPT_OF_ARGUMENT = 200;
const KEPT_OF_FAILURE = 240;
const KEPT_OF_REMARK = 300;
/** A reply without calls is an answer, to which a follow-up is likely to refer. */
const KEPT_OF_ANSWER = 2_000;

/** Indenting can make a deep value fifty times as long. */
const MAX_INDENTED_CHARS = 200_000;
const MAX_ARGUMENTS = 12;
const PLAIN_KEY = /^[a-z_]{1,24}$/;

const POINTER = String.raw`\[moved to \.\./context/[\w.-]+\]`;
const COPIED_FORM = new RegExp(
  [
    String.raw`^${POINTER}(?:$|\n…|\n\[image dropped\]$)`,
    `…${POINTER}$`,
    // As the whole body of a here-document.
    String.raw`<<-? ?['"]?(\w{1,40})\b[^\n]{0,200}\n${POINTER}\n\1$`,
  ].join("|"),
);

/** Whether an argument is a compact form that the model has copied or imitated. Text that quotes one is not. */
export const holdsCompactForm = (text: string): boolean => COPIED_FORM.test(text.trim());

const pointerTo = (name: string): string => `[moved to ${contextPathOf(name)}]`;

/** `keptOfOutputs` is for a step whose results the model has yet to see: that many characters of each stay. */
export function compactStep(step: Step, keptOfOutputs = 0): { form: CompactForm; files: ContextFile[] } {
  const files: ContextFile[] = [];
  const kept = step.calls.length > 0 ? KEPT_OF_REMARK : KEPT_OF_ANSWER;
  const text = cut(step.text, kept, `said-${step.agent}-${step.step}.txt`, files);
  const calls = step.calls.map((call) => ({
    arguments: compactArguments(call, files),
    result: compactResult(call, keptOfOutputs, files),
  }));
  return { form: { step: step.step, text, calls }, files };
}

/** The head of a text and a pointer to the whole, which joins `files`. Nothing if the text is short. */
function cut(text: string, kept: number, name: string, files: ContextFile[]): string | undefined {
  if (text.length <= kept + WORTH_CUTTING) return undefined;
  files.push(contextFile(name, text));
  return kept > 0 ? `${headOf(text, kept).toWellFormed()}…${pointerTo(name)}` : pointerTo(name);
}

/** Always a JSON object, since some providers take nothing else as a call's arguments. */
function compactArguments(call: StepCall, files: ContextFile[]): string | undefined {
  const parsed = parseArguments(call.arguments);
  const fields = Object.entries(parsed ?? {});
  if (!parsed || fields.length > MAX_ARGUMENTS || !fields.every(([key]) => PLAIN_KEY.test(key))) {
    const text = cut(call.arguments, KEPT_OF_ARGUMENT, `${call.id}.arguments.txt`, files);
    return text && JSON.stringify({ arguments: text });
  }
  const keptOf = new Map(Object.entries(functionNamed(call.name)?.compact?.arguments ?? {}));
  const filesBefore = files.length;
  const compact = fields.map(([key, value]) => {
    const kept = keptOf.get(key) ?? KEPT_OF_ARGUMENT;
    const name = `${call.id}.${key}.txt`;
    if (typeof value === "string") return [key, cut(value, kept, name, files) ?? value];
    const json = JSON.stringify(value);
    if (json.length <= kept + WORTH_CUTTING) return [key, value];
    return [key, cut(json.length > MAX_INDENTED_CHARS ? json : JSON.stringify(value, null, 1), 0, name, files)];
  });
  return files.length > filesBefore ? JSON.stringify(Object.fromEntries(compact)) : undefined;
}

function compactResult(call: StepCall, keptOfOutputs: number, files: ContextFile[]): string | undefined {
  const { result } = call;
  if (!result || call.fromPerson) return undefined;
  const name = contextFileOf(call.id);
  // An offloaded output's file holds the whole of it, and the excerpt must not replace that.
  const sink = result.offloaded ? [] : files;
  const { result: keptOfResult = 0, keepsEndOfError } = functionNamed(call.name)?.compact ?? {};
  const kept = Math.max(keptOfOutputs, result.isError ? KEPT_OF_FAILURE : keptOfResult);
  let text = cut(result.text, kept, name, sink);
  if (text && result.isError && keepsEndOfError) {
    text = `${pointerTo(name)}\n…${tailOf(result.text, kept).toWellFormed()}`;
  }
  return result.images?.length ? `${text ?? result.text}\n[image dropped]`.trimStart().toWellFormed() : text;
}
