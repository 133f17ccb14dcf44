// Scripts for the model. Every step runs a real command, and each output holds one fact in its middle.
import { renderPrompt } from "../../support/cache-meter.ts";
import type { ChatRequest } from "../../support/chat.ts";
import { call, type Line, type Step, shell } from "../../support/script.ts";

const LINE_CHARS = 64;
/** An output up to this size must reach the model whole. */
const SMALL_CHARS = 7_500;

export interface Workload {
  steps: Line<Step>[];
  /** By step, text that its result must hold. */
  expected: Map<number, string>;
  /** How many facts the commands print in all. */
  facts: number;
}

const PRINTER = `cat > emit.sh <<'END'
awk -v s="$1" -v n="$2" 'BEGIN { for (i = 1; i <= n; i++) {
  if (i == int((n + 1) / 2)) printf "FACT-%d-%d.\\n", s, (s * 7919 + 13) % 1000003
  h = (s * 31 + i * 17) % 9973
  printf "%06d worker=%02d status=%d bytes=%05d GET /v1/items/%05d ok\\n", i, h % 32, 200 + h % 5, h * 7, h } }'
END`;

const factOf = (step: number): string => `FACT-${step}-${(step * 7919 + 13) % 1000003}.`;

/** Characters by quantile. Outputs follow 2,362 tool results of 65 public OpenHands runs on Terminal-Bench. */
const OUTPUT_SIZES = new Map([
  [0, 64],
  [0.5, 229],
  [0.9, 2_575],
  [0.957, 8_000],
  [0.979, 16_000],
  [0.99, 31_900],
  [0.9945, 80_000],
  [1, 2_400_000],
]);
const FILE_SIZES = new Map([
  [0, 500],
  [0.3, 1_400],
  [0.93, 7_500],
  [1, 20_000],
]);

function sizeAt(sizes: Map<number, number>, quantile: number): number {
  const points = [...sizes];
  const upper = points.findIndex(([share]) => share > quantile);
  const [[from, least], [to, most]] = [points[upper - 1], points[upper]];
  return least * (most / least) ** ((quantile - from) / (to - from));
}

function randomFrom(seed: number): () => number {
  let state = Math.imul(seed, 2654435761);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** An agent at work: commands with outputs of real sizes, and a file written at every seventh step. */
export function work(length: number, seed: number): Workload {
  const random = randomFrom(seed);
  const steps: Line<Step>[] = [{ ...shell(PRINTER), text: "First a helper that prints a slice of the logs." }];
  const expected = new Map<number, string>();
  let files = 0;
  for (let step = 1; step < length - 1; step++) {
    const text = `The failing worker is still open, so I look at slice ${step} and compare its status codes.`;
    if (step % 7 === 0) {
      const piece = `def check_${step}(row):\n    return row.status >= 500 and row.worker == ${step % 32}\n\n`;
      const content = piece.repeat(sizeAt(FILE_SIZES, random()) / piece.length);
      steps.push({ ...call("file_write", { path: `check_${step}.py`, content }), text });
      files++;
    } else {
      const size = sizeAt(OUTPUT_SIZES, random());
      steps.push({ ...shell(`sh emit.sh ${step} ${Math.ceil(size / LINE_CHARS)}`), text });
      if (size <= SMALL_CHARS) expected.set(step, factOf(step));
    }
  }
  steps.push((_, request) => countFacts(request));
  expected.set(length - 1, `files=${files}.`);
  return { steps, expected, facts: length - 2 - files };
}

/** Counts the facts that the model can still reach: those in its prompt, and those that grep finds. */
function countFacts(request: ChatRequest): Step {
  const prompt = renderPrompt(request).join("");
  const inPrompt = prompt.match(/FACT-\d+-\d+\./g) ?? [];
  const facts = `{ grep -RhoE 'FACT-[0-9]+-[0-9]+[.]' . ../context 2>/dev/null; printf '%s\\n' ${inPrompt.join(" ")}; }`;
  return shell(`echo "found=$(${facts} | sort -u | grep -c .) files=$(ls check_*.py | wc -l)."`);
}

/** The least work that a step can be, so that the time between requests is the runtime's own. */
export function ticks(length: number): Workload {
  const steps = Array.from({ length }, (_, step) => shell(`echo tick $((${step} + 1))`));
  return { steps, expected: new Map(steps.map((_, step) => [step, `tick ${step + 1}`])), facts: 0 };
}

export const WORKLOADS: Record<string, (seed: number) => Workload> = {
  typical: (seed) => work(50, seed),
  long: (seed) => work(500, seed),
  marathon: (seed) => work(5_000, seed),
  ticks: () => ticks(300),
};
