// The shapes of real runs, on cuebus and on other agent runtimes.
// Usage: npm run bench -- replay [--least STEPS] [--on RUNTIME]... [--each]
import { parseArgs } from "node:util";
import { startProvider } from "../support/provider.ts";
import { CONTENDERS, type Contender, pick, refuse } from "./compare/contenders.ts";
import { billsOf, round, stepsOf, sum } from "./compare/figures.ts";
import { runTrial } from "./compare/trial.ts";
import { INPUTS, playerOf } from "./replay/player.ts";
import { loadRuns, type Run } from "./replay/runs.ts";

const BASELINE = "pi";

const { values: flags } = parseArgs({
  options: {
    least: { type: "string", default: "30" },
    on: { type: "string", multiple: true, default: ["cuebus", BASELINE] },
    each: { type: "boolean" },
  },
});

async function measure(contender: Contender, run: Run) {
  const player = playerOf(run, contender);
  const provider = await startProvider({ keepRequests: false });
  const job = provider.job(player.script);
  const { status, log } = await runTrial(contender, [job], provider, { folder: INPUTS, files: player.files });
  await provider.close();
  if (status !== 0 || !job.finished) {
    const cause = provider.rejections.at(-1)?.code ?? log;
    throw new Error(`A run of ${run.steps.length} steps stopped at step ${job.next}: ${cause}`);
  }
  const firstPrompt = stepsOf(job)[0]?.tokens ?? 0;
  return { steps: run.steps.length, readBacks: player.readBacks, ...billsOf(job), firstPrompt };
}

const contenders = flags.on.map((name) => pick(CONTENDERS, name));
const all = loadRuns();
const runs = all.filter(({ steps }) => steps.length >= Number(flags.least));
if (runs.length === 0) refuse(`--least takes a number up to ${Math.max(...all.map(({ steps }) => steps.length))}.`);

const totals = new Map<string, Record<"runs" | "steps" | "readBacks" | "bill" | "billAtBreakpoints", number>>();
for (const [name, contender] of contenders) {
  const each: Awaited<ReturnType<typeof measure>>[] = [];
  for (const run of runs) each.push(await measure(contender, run));
  if (flags.each) {
    console.log(name);
    console.table(each);
  }
  const total = (key: keyof (typeof each)[number]): number => sum(each.map((figures) => figures[key]));
  totals.set(name, {
    runs: runs.length,
    steps: total("steps"),
    readBacks: total("readBacks"),
    bill: total("bill"),
    billAtBreakpoints: total("billAtBreakpoints"),
  });
}
const baseline = totals.get(BASELINE);
const rows = [...totals].map(([name, row]) => [
  name,
  { ...row, ...(baseline && { [`of ${BASELINE}`]: round(row.bill / baseline.bill, 3) }) },
]);
console.table(Object.fromEntries(rows));
