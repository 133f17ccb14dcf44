// How long the console takes to open a long task and a long list, beside a short one of each.
// Usage: npm run bench -- console [--steps N] [--tasks N] [--rounds N] [--store FOLDER]
import { rmSync } from "node:fs";
import { parseArgs } from "node:util";
import type { Page } from "playwright-core";
import { launchBrowser } from "../console/browser.ts";
import { newFolder } from "../support/processes.ts";
import { round } from "./compare/figures.ts";
import { ANSWER, fill, QUESTION, rigOn, type Size, SOUGHT } from "./console/store.ts";
import { spread } from "./rig/index.ts";

const TARGET_MS = 2_000;

const { values: flags } = parseArgs({
  options: {
    steps: { type: "string", default: "5000" },
    tasks: { type: "string", default: "10000" },
    rounds: { type: "string", default: "3" },
    // Keeps the tasks there, for the next run.
    store: { type: "string" },
  },
});
const SIZES: Size[] = [
  { tenant: "small", steps: 10, tasks: 10, waiting: 2 },
  { tenant: "large", steps: Number(flags.steps), tasks: Number(flags.tasks), waiting: 20 },
];

type Tenant = Size & { key: string; taskId: string };

/** An element that is on the page, and holds a text. */
type Sign = [selector: string, text: string];

const VIEWS: Record<string, (tenant: Tenant) => { path: string; signs: Sign[] }> = {
  "A task's answer": ({ taskId }) => ({ path: `/tasks/${taskId}?`, signs: [["main", ANSWER]] }),
  "Its Activity": ({ taskId, steps }) => ({
    path: `/tasks/${taskId}?tab=activity&`,
    signs: [
      [`[role=slider][aria-valuemin="1"][aria-valuemax="${steps}"]`, ""],
      ["[aria-label=Activity]", `Nothing amiss up to line ${steps - 2}.`],
      ["[aria-label=Activity]", ANSWER],
    ],
  }),
  "The list": ({ tasks }) => ({
    path: "/tasks?",
    signs: [
      [".page-head", tasks.toLocaleString("en")],
      [`tbody tr:nth-child(${Math.min(tasks, 50)})`, ""],
    ],
  }),
  "A search": () => ({ path: "/tasks?q=invoice%20zurich&", signs: [["tbody tr:only-child", SOUGHT]] }),
  "Needs you": ({ waiting }) => ({
    path: "/needs-you?",
    signs: [
      ["title", `(${waiting})`],
      ["main", QUESTION],
    ],
  }),
};

/** From the start of the navigation until the frame that shows all the signs has been drawn. */
async function timeOpening(page: Page, url: string, signs: Sign[]): Promise<number> {
  await page.goto(url, { waitUntil: "commit" });
  const areShown = (signs: Sign[]): boolean =>
    signs.every(([selector, text]) => document.querySelector(selector)?.textContent?.includes(text));
  await page.waitForFunction(areShown, signs, { timeout: 60_000 });
  return page.evaluate(() => new Promise<number>((drawn) => requestAnimationFrame(() => drawn(performance.now()))));
}

const folder = flags.store ?? newFolder();
const [rig, browser] = await Promise.all([rigOn(folder), launchBrowser()]);
try {
  const began = performance.now();
  const tenants = (await fill(rig, SIZES)).map((made, index): Tenant => ({ ...SIZES[index], ...made }));
  console.log(`Running the tasks took ${round((performance.now() - began) / 1_000)} s.`);

  /** On a gateway that has just started, and then again. Each is in a new browser profile, which has nothing cached. */
  async function openTwice(view: (typeof VIEWS)[string], tenant: Tenant): Promise<number[]> {
    const gateway = await rig.serve("gateway");
    // A checkout bundles the page when it is first asked for. A package comes with it.
    await fetch(gateway.http).then((response) => response.text());
    const { path, signs } = view(tenant);
    const times = await Array.fromAsync([1, 2], async () => {
      const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
      return timeOpening(page, `${gateway.http}/#${path}key=${tenant.key}`, signs).finally(() => page.close());
    });
    await gateway.stop("SIGTERM");
    return times;
  }

  const rows = await Array.fromAsync(Object.entries(VIEWS), async ([name, view]) => {
    const rounds = await Array.fromAsync({ length: Number(flags.rounds) }, () =>
      Array.fromAsync(tenants, (tenant) => openTwice(view, tenant)),
    );
    const [cold, warm] = [0, 1].map((turn) => {
      const [small, large] = [0, 1].map((size) => spread(rounds.map((times) => times[size][turn])));
      return { ...large, ratio: round(large.median / small.median, 1) };
    });
    const figures = {
      ms: warm.median,
      "of small": warm.ratio,
      "just started": cold.median,
      "of small, just started": cold.ratio,
    };
    return [name, { ...figures, worst: Math.max(cold.max, warm.max) }] as const;
  });
  console.table(Object.fromEntries(rows));
  const late = rows.filter(([, { worst }]) => worst > TARGET_MS).map(([name]) => name);
  console.log(late.length > 0 ? `Over ${TARGET_MS} ms: ${late.join(", ")}.` : `Each opened within ${TARGET_MS} ms.`);
  if (late.length > 0) process.exitCode = 1;
} finally {
  await Promise.all([browser.close(), rig.stop()]);
  if (!flags.store) rmSync(folder, { recursive: true });
}
