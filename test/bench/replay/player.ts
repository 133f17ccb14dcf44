// Plays a run's shape with filler text. Before a step, the model reads back the facts that its prompt no longer shows.
import { renderPrompt } from "../../support/cache-meter.ts";
import type { ChatRequest } from "../../support/chat.ts";
import { call, type Line, type Script, type Step, shell } from "../../support/script.ts";
import type { Contender } from "../compare/contenders.ts";
import type { Run, RunStep, Shape } from "./runs.ts";

/** The folders of the files that the run reads, and of those that it writes. */
export const INPUTS = "in";
const OUTPUTS = "made";

const FILLER = "lorem ipsum dolor sit amet consectetur adipiscing elit sed do eiu\n";
/** The model reads a smaller text back whole, and searches a larger one. */
const WHOLE_CHARS = 20_000;
const MOST_READ_BACKS_IN_A_ROW = 2;

type Placed = RunStep & { index: number; path: string; stored: Shape };

export interface Player {
  script: Script;
  /** The files that must be there at the start, by path. */
  files: Map<string, string>;
  /** Counted as it plays. */
  readBacks: number;
}

const markOf = (fact: number): string => `QQ${fact}QQ`;

/** Each text starts with a label, so that no two steps are alike. */
function textOf({ length, facts }: Shape, label: string | number): string {
  const filler = `${label} `.padEnd(length, FILLER).slice(0, length);
  const marked = facts.reduce((text, { offset, fact }) => text + filler.slice(text.length, offset) + markOf(fact), "");
  return marked + filler.slice(marked.length);
}

function act({ kind, said, given, index, path }: Placed): Step {
  const step = {
    read: call("file_read", { path }),
    write: call("file_write", { path, content: textOf(given, index) }),
    run: shell(`: '${textOf(given, index)}'; cat ${path}`),
  }[kind];
  return said.length > 0 ? { ...step, text: textOf(said, index) } : step;
}

/** From the earlier step that holds most of what is missing, and the latest of those that hold as much. */
function readBack({ needs }: Placed, earlier: Placed[], request: ChatRequest): Step | undefined {
  const prompt = renderPrompt(request).join("");
  const missing = needs.filter((fact) => !prompt.includes(markOf(fact)));
  const held = ({ stored }: Placed) => missing.filter((wanted) => stored.facts.some(({ fact }) => fact === wanted));
  const source = earlier.toSorted((a, b) => held(a).length - held(b).length).at(-1);
  if (!source || held(source).length === 0) return undefined;
  if (source.stored.length <= WHOLE_CHARS) return call("file_read", { path: source.path });
  return shell(`grep -C 5 -E '${missing.map(markOf).join("|")}' ${source.path}`);
}

export function playerOf(run: Run, { translate = (made) => made }: Pick<Contender, "translate">): Player {
  const steps = run.steps.map((step, index): Placed => {
    const [folder, stored] = step.kind === "write" ? [OUTPUTS, step.given] : [INPUTS, step.result];
    return { ...step, index, path: `${folder}/${index}.txt`, stored };
  });
  // The script grows as it is played, since a read-back is a step more. A line that was said stays for a repeated request.
  const lines: Line<Step>[] = [];
  const addLine = (step: Placed | undefined, readBacksInARow = 0): void => {
    if (!step) return;
    const position = lines.length;
    lines.push((_, request) => {
      const mayReadBack = readBacksInARow < MOST_READ_BACKS_IN_A_ROW;
      const extra = mayReadBack ? readBack(step, steps.slice(0, step.index), request) : undefined;
      if (extra) player.readBacks++;
      const chosen = extra ?? act(step);
      lines[position] = { ...chosen, calls: chosen.calls.map(translate) };
      if (extra) addLine(step, readBacksInARow + 1);
      else addLine(steps[step.index + 1]);
      return lines[position];
    });
  };
  addLine(steps[0]);
  const inputs = steps.filter(({ kind }) => kind !== "write");
  const player: Player = {
    script: { goal: textOf({ length: run.task, facts: [] }, "Task:"), steps: lines },
    files: new Map(inputs.map(({ path, result, index }) => [path, textOf(result, index)])),
    readBacks: 0,
  };
  return player;
}
