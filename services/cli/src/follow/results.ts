// What a person is shown of a call's result. Pure: the screen makes the text harmless.
import { functionNamed } from "@cuebus/functions";
import type { ToolCall, ToolCallFinished } from "@cuebus/protocol/api";
import { diffArrays } from "diff";
import { plural } from "../display/figures.ts";
import type { Line } from "../display/screen.ts";
import { argumentsOf, callLine } from "./lines.ts";

const SHOWN_LINES = { first: 3, last: 5, diff: 16 };
/** The time that a diff takes grows with the square of this. */
const MAX_CHANGED_LINES = 1_000;

export interface StartedCall {
  call: ToolCall;
  /** Its agent made others with it, so its result may not come right below it. */
  isParallel: boolean;
}

export function resultLines(finished: ToolCallFinished, started: StartedCall | undefined): Line[] {
  const { name, isError } = finished;
  const shown = functionNamed(name)?.show?.result;
  if (!isError && shown === "nothing") return [];
  const diff = typeof shown === "object" && !isError && started ? editLines(started.call, shown) : [];
  const lines = diff.length > 0 ? diff : outputLines(finished, shown === "end" && !finished.truncated);
  // A follow-up begins with the results of the calls that the earlier task left open.
  const caller = started ? started.isParallel && callLine(started.call) : `${name}, called earlier`;
  const label: Line[] = caller ? [{ text: `   ┌ ${caller}`, style: "dim" }] : [];
  return [...label, ...lines.map(({ text, style }) => ({ text: `   │ ${text.replaceAll("\t", "  ")}`, style }))];
}

function outputLines({ result, isError, outputPath }: ToolCallFinished, showsEnd: boolean): Line[] {
  const lines = result.split(/\r?\n/).filter((line) => line.trim());
  const shown = showsEnd ? lines.slice(-SHOWN_LINES.last) : lines.slice(0, SHOWN_LINES.first);
  const more = lines.length - shown.length;
  if (outputPath || more > 0) {
    const rest = outputPath ? `the whole is in ${outputPath}` : plural(more, showsEnd ? "earlier line" : "more line");
    shown.splice(showsEnd ? 0 : shown.length, 0, `… ${rest}`);
  }
  return shown.map((line) => ({ text: line.trimEnd(), style: isError ? "red" : "dim" }));
}

/** None if the event holds only the start of the arguments. */
function editLines(call: ToolCall, keys: { before: string; after: string }): Line[] {
  const { [keys.before]: before, [keys.after]: after } = argumentsOf(call) ?? {};
  if (typeof before !== "string" || typeof after !== "string") return [];
  const linesIn = (text: string): string[] => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/));
  const changes = diffArrays(linesIn(before), linesIn(after), { maxEditLength: MAX_CHANGED_LINES }) ?? [];
  const lines = changes.flatMap(({ added, removed, value }, index): Line[] => {
    if (added) return value.map((line) => ({ text: `+ ${line}`, style: "green" }));
    if (removed) return value.map((line) => ({ text: `- ${line}`, style: "red" }));
    // Of what is unchanged, the line on each side of a change.
    const [above, below] = [index > 0 ? value.slice(0, 1) : [], index < changes.length - 1 ? value.slice(-1) : []];
    const around = above.length + below.length;
    const kept = value.length <= around ? value : [...above, ...(around === 2 ? ["…"] : []), ...below];
    return kept.map((line) => ({ text: `  ${line}`, style: "dim" }));
  });
  const more = lines.length - SHOWN_LINES.diff;
  const rest: Line[] = more > 0 ? [{ text: `… ${plural(more, "more line")}`, style: "dim" }] : [];
  return [...lines.slice(0, SHOWN_LINES.diff), ...rest];
}
