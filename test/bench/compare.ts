// The workloads on cuebus and on other agent runtimes, one after another.
// Usage: npm run bench -- compare [WORKLOAD...] [--on RUNTIME]... [--seed N] [--window TOKENS] [--rounds N]
import { parseArgs } from "node:util";
import { startProvider } from "../support/provider.ts";
import { RULE } from "../support/script.ts";
import { CONTENDERS, type Contender, pick } from "./compare/contenders.ts";
import { figuresOf, quantile, round, sum, wrongStepsOf } from "./compare/figures.ts";
import { jobFor, runTrial } from "./compare/trial.ts";
import { WORKLOADS, type Workload } from "./compare/workloads.ts";

const RECENT_STEPS = 10;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    on: { type: "string", multiple: true, default: ["cuebus", "deepagents", "pi", "ai-sdk"] },
    seed: { type: "string", default: "1" },
    window: { type: "string", default: "200000" },
    rounds: { type: "string", default: "1" },
  },
});

async function measure(contender: Contender, workload: Workload): Promise<Record<string, number | string>> {
  const shown = { rule: [] as number[], recent: [] as number[] };
  const provider = await startProvider({
    window: Number(flags.window),
    keepRequests: false,
    inspect({ step }, prompt) {
      if (step === undefined) return;
      shown.rule.push(Number(prompt.includes(RULE)));
      for (let earlier = step - RECENT_STEPS; earlier < step; earlier++) {
        const text = workload.expected.get(earlier);
        if (text) shown.recent.push(Number(prompt.includes(text)));
      }
    },
  });
  const job = jobFor(contender, workload, provider);
  const { status, log, startedAt, storedBytes } = await runTrial(contender, [job], provider);
  await provider.close();
  if (status !== 0 || !job.finished) {
    return { failed: `at step ${job.next}: ${provider.rejections.at(-1)?.code ?? log}` };
  }
  const wrong = wrongStepsOf(job, workload);
  if (wrong.length > 0) return { failed: `wrong results at steps ${wrong.slice(0, 5)}` };
  return {
    ...figuresOf(job, workload),
    rejected: provider.rejections.length,
    ruleShown: round(sum(shown.rule) / shown.rule.length, 3),
    recentShown: round(sum(shown.recent) / shown.recent.length, 3),
    startMs: round(job.exchanges[0].receivedAt - startedAt),
    storedMB: round(storedBytes / 1e6, 1),
  };
}

function medianOf(runs: Record<string, number | string>[]): Record<string, number | string> {
  const failed = runs.find((run) => "failed" in run);
  const middle = (key: string): number =>
    quantile(
      runs.map((run) => Number(run[key])),
      0.5,
    );
  return failed ?? Object.fromEntries(Object.keys(runs[0]).map((key) => [key, middle(key)]));
}

const contenders = flags.on.map((name) => pick(CONTENDERS, name));
const names = positionals.length > 0 ? positionals : ["ticks", "typical", "long"];
for (const [name, make] of names.map((wanted) => pick(WORKLOADS, wanted))) {
  const runs = new Map(contenders.map(([runtime]) => [runtime, []]));
  // The runtimes take turns, so that a change in the machine's load meets them all.
  for (let turn = 0; turn < Number(flags.rounds); turn++) {
    for (const [runtime, contender] of contenders) {
      runs.get(runtime).push(await measure(contender, make(Number(flags.seed))));
    }
  }
  console.log(name);
  console.table(Object.fromEntries([...runs].map(([runtime, results]) => [runtime, medianOf(results)])));
}
