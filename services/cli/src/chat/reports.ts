// What a conversation's commands show.
import { type CuebusClient, placeOf } from "@cuebus/client/source";
import type { ChangeSummary, Task, Usage } from "@cuebus/protocol/api";
import { plural, totals } from "../display/figures.ts";
import type { Line, Style } from "../display/screen.ts";

const FILE_HEADING = /^diff --git /;
const DIFF_STYLES: [RegExp, Style][] = [
  [FILE_HEADING, "bold"],
  [/^@@/, "cyan"],
  [/^\+/, "green"],
  [/^-/, "red"],
];

/** What `/apply` would bring into the current folder, from this turn and from earlier ones. */
export interface Pending {
  /** The turn has been applied here, by this command or by another. */
  isApplied: boolean;
  files: number;
  hasCommits: boolean;
}

export async function pendingOf(client: CuebusClient, taskId: string): Promise<Pending> {
  let summary: ChangeSummary | undefined;
  for await (const { item } of client.tasks.downloadChanges({ taskId, place: placeOf(".") })) {
    if (item?.$case === "summary") summary = item.value;
    break;
  }
  if (summary?.applied) return { isApplied: true, files: 0, hasCommits: false };
  let files = 0;
  for await (const line of patchLines(client, taskId)) if (FILE_HEADING.test(line)) files++;
  const hasCommits = summary?.repositories.some(({ newTips }) => Object.keys(newTips).length > 0) ?? false;
  return { isApplied: false, files, hasCommits };
}

/** Empty if there is nothing. */
export function describePending({ files, hasCommits }: Pending): string {
  return [files > 0 && plural(files, "file"), hasCommits && "the agent's commits"].filter(Boolean).join(" and ");
}

export async function diffLines(client: CuebusClient, taskId: string): Promise<Line[]> {
  const lines: Line[] = [];
  // A binary file's content is for `git apply`, and tells a person nothing.
  let isBinary = false;
  for await (const text of patchLines(client, taskId)) {
    if (FILE_HEADING.test(text)) isBinary = false;
    if (!isBinary) lines.push({ text, style: DIFF_STYLES.find(([start]) => start.test(text))?.[1] });
    if (text === "GIT binary patch") isBinary = true;
  }
  return lines;
}

/** Only a line feed ends a line, so that a file's own text never passes for a line of the patch. */
async function* patchLines(client: CuebusClient, taskId: string): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const { data } of client.tasks.diffFiles({ taskId })) {
    const lines = decoder.decode(data, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines) yield line.replace(/\r$/, "");
  }
}

export async function costLines(client: CuebusClient, taskId: string): Promise<Line[]> {
  const last = await client.task(taskId).get();
  const others = (await Array.fromAsync(client.list({ contextId: last.contextId }))).filter(({ id }) => id !== taskId);
  const turns = [...others, last];
  const steps = turns.reduce((sum, turn) => sum + turn.steps, 0);
  return [
    { text: `Last turn: ${totals(last.steps, last.usage)}` },
    { text: `In all, ${plural(turns.length, "turn")}: ${totals(steps, usageOf(turns))}` },
  ];
}

/** A figure is unknown if it is for any turn in which the model replied. */
function usageOf(turns: Task[]): Usage {
  const figures = ["inputTokens", "outputTokens", "cacheReadTokens", "costUsd"] as const;
  const sums = figures.map((figure) => {
    const values = turns.map(({ steps, usage }) => usage?.[figure] ?? (steps === 0 ? 0 : Number.NaN));
    const sum = values.reduce((one, other) => one + other, 0);
    return [figure, Number.isNaN(sum) ? undefined : sum];
  });
  return Object.fromEntries(sums);
}
