// The compact form of a step: the same calls and results, less whatever can be read back.
import { functionNamed } from "@cuebus/functions";
import type { CompactForm, ContextFile } from "@cuebus/protocol";
import { headOf, tailOf } from "@cuebus/system";
import { parseArguments } from "./arguments.ts";
import { contextFile, contextFileOf, contextPathOf, imageFilesOf, isInContext } from "./context-files.ts";
import type { Step, StepCall } from "./history.ts";
import { asItWas, IMAGE_DROPPED, movedTo, type Place } from "./pointers.ts";

/** A text stays unless its form is shorter by this many characters, since to read it back costs a whole step. */
const LEAST_SAVED = 100;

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

// Our own lines stand in square brackets: the sandbox's notices before a result, and after a page, which part it is.
const OPENING_NOTICES = /^(?:\[[a-z][^\n]{0,1500}\]\n){0,5}/;
const CLOSING_NOTICE = /\n(\[[^\n]{1,200}\])$/;

type Pointer = (copy: Place) => string;

/** `keptOfOutputs` is for a step whose results the model has yet to see: that many characters of each stay. */
export function compactStep(step: Step, keptOfOutputs = 0): { form: CompactForm; files: ContextFile[] } {
  const files: ContextFile[] = [];
  const kept = step.calls.length > 0 ? KEPT_OF_REMARK : KEPT_OF_ANSWER;
  const text = cut(step.text, kept, `said-${step.agent}-${step.step}.txt`, files);
  const calls = step.calls.map((call) => {
    const file = fileOf(call);
    return { arguments: compactArguments(call, file, files), result: compactResult(call, file, keptOfOutputs, files) };
  });
  return { form: { step: step.step, text, calls }, files };
}

/** The file that a call has read or changed. A call that failed has done neither. */
export function fileOf({ name, arguments: raw, result }: StepCall): Place | undefined {
  const { file } = functionNamed(name) ?? {};
  if (!file || result?.isError !== false) return undefined;
  const { [file]: path, ...others } = parseArguments(raw) ?? {};
  const part = Object.entries(others).flatMap(([key, value]) => (typeof value === "number" ? `${key}=${value}` : []));
  return typeof path === "string" ? { path, part } : undefined;
}

const worthIt = (text: string, form: string): string | undefined =>
  text.length - form.length >= LEAST_SAVED ? form.toWellFormed() : undefined;

const headBefore = (pointer: string, text: string, kept: number): string =>
  kept > 0 ? `${headOf(text, kept)}…${pointer}` : pointer;

/** The head of a text and a pointer to the whole, which joins `files`. Nothing if the text is short. */
function cut(text: string, kept: number, name: string, files: ContextFile[], pointer: Pointer = movedTo) {
  const form = worthIt(text, headBefore(pointer({ path: contextPathOf(name) }), text, kept));
  if (form) files.push(contextFile(name, text));
  return form;
}

/** Always a JSON object, since some providers take nothing else as a call's arguments. */
function compactArguments(call: StepCall, file: Place | undefined, files: ContextFile[]): string | undefined {
  const parsed = parseArguments(call.arguments);
  const fields = Object.entries(parsed ?? {});
  if (!parsed || fields.length > MAX_ARGUMENTS || !fields.every(([key]) => PLAIN_KEY.test(key))) {
    const text = cut(call.arguments, KEPT_OF_ARGUMENT, `${call.id}.arguments.txt`, files);
    return text && JSON.stringify({ arguments: text });
  }
  const descriptor = functionNamed(call.name);
  const keptOf = new Map(Object.entries(descriptor?.compact?.arguments ?? {}));
  const filesBefore = files.length;
  const compact = fields.map(([key, value]) => {
    const kept = keptOf.get(key) ?? KEPT_OF_ARGUMENT;
    const name = `${call.id}.${key}.txt`;
    const pointer: Pointer = file ? (copy) => asItWas(copy, key === descriptor?.payload ? file : undefined) : movedTo;
    if (typeof value === "string") return [key, cut(value, kept, name, files, pointer) ?? value];
    const json = JSON.stringify(value);
    if (json.length <= kept + LEAST_SAVED) return [key, value];
    const lines = json.length > MAX_INDENTED_CHARS ? json : JSON.stringify(value, null, 1);
    return [key, cut(lines, 0, name, files, pointer) ?? value];
  });
  return files.length > filesBefore ? JSON.stringify(Object.fromEntries(compact)) : undefined;
}

function compactResult(call: StepCall, file: Place | undefined, keptOfOutputs: number, files: ContextFile[]) {
  const { result } = call;
  if (!result || call.fromPerson) return undefined;
  const { text, isError, images = [] } = result;
  const { compact, runsIn } = functionNamed(call.name) ?? {};
  // What was read from `../context` is a copy already, and never changes there.
  const original = file && isInContext(file.path) ? file : undefined;
  const pointerTo = (name: string): string => {
    if (original) return asItWas(original);
    const copy = { path: contextPathOf(name) };
    // Whatever runs there may show files: a search does, and so do `cat` and `git diff`.
    return runsIn === "sandbox" ? asItWas(copy, file) : movedTo(copy);
  };

  const name = contextFileOf(call.id);
  const kept = Math.max(keptOfOutputs, isError ? KEPT_OF_FAILURE : (compact?.result ?? 0));
  const keepsEnd = isError && compact?.keepsEndOfError;
  const head = original && kept === 0 ? OPENING_NOTICES.exec(text)?.[0] : "";
  const end = keepsEnd ? tailOf(text, kept) : file && CLOSING_NOTICE.exec(tailOf(text, 250))?.[1];
  const form = worthIt(text, head + headBefore(pointerTo(name), text, keepsEnd ? 0 : kept) + (end ? `\n…${end}` : ""));
  // An offloaded output's file holds the whole of it, and the excerpt must not replace that.
  if (form && !original && !result.offloaded) files.push(contextFile(name, text));
  if (images.length === 0) return form;

  const copies = imageFilesOf(call);
  if (!original) files.push(...copies);
  const lines = [form ?? text, IMAGE_DROPPED, ...copies.map((copy) => pointerTo(copy.name))];
  return lines.filter(Boolean).join("\n").toWellFormed();
}
