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
const SETTLE_MS = 700;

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
  // The browser shares the cores with the gateway, and is busy for a while after it has made a profile.
  await page.waitForTimeout(SETTLE_MS);
  await page.goto(url, { waitUntil: "commit" });
  const areShown = (signs: Sign[]): boolean =>
    signs.every(([selector, text]) => document.querySelector(selector)?.textContent?.includes(text));
  // To look at every frame would make the browser draw them.
  await page.waitForFunction(areShown, signs, { timeout: 60_000, polling: 30 });
  return page.evaluate(() => new Promise<number>((drawn) => requestAnimationFrame(() => drawn(performance.now()))));
}

const folder = flags.store ?? newFolder();
const [rig, browser] = await Promise.all([rigOn(folder), launchBrowser()]);
try {
  const began = performance.now();
  const tenants = (await fill(rig, SIZES)).map((made, index): Tenant => ({ ...SIZES[index], ...made }));
  console.log(`Running the tasks took ${round((performance.now() - began) / 1_000)} s.`);

  /** One after the other on a new gateway. Each is in a new browser profile, which has nothing cached. */
  async function openAll(view: (typeof VIEWS)[string], turns: Tenant[]): Promise<number[]> {
    const gateway = await rig.serve("gateway");
    // A checkout bundles the page when it is first asked for. A package comes with it.
    await fetch(gateway.http).then((response) => response.text());
    const times = await Array.fromAsync(turns, async (tenant) => {
      const { path, signs } = view(tenant);
      const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
      return timeOpening(page, `${gateway.http}/#${path}key=${tenant.key}`, signs).finally(() => page.close());
    });
    await gateway.stop("SIGTERM");
    return times;
  }

  const [small, large] = tenants;
  const rows = await Array.fromAsync(Object.entries(VIEWS), async ([name, view]) => {
    const rounds = await Array.fromAsync({ length: Number(flags.rounds) }, async () => [
      ...(await openAll(view, [small, small, large, large])),
      ...(await openAll(view, [large])),
    ]);
    const [, short, first, again, started] = rounds[0].map((_, turn) => spread(rounds.map((times) => times[turn])));
    const figures = {
      small: short.median,
      first: first.median,
      again: again.median,
      "again, of small": round(again.median / short.median, 1),
      worst: Math.max(first.max, again.max),
      "just started": started.median,
    };
    return [name, figures] as const;
  });
  console.table(Object.fromEntries(rows));
  const late = rows.filter(([, { worst }]) => worst > TARGET_MS).map(([name]) => name);
  console.log(`Over ${TARGET_MS} ms on a gateway in use: ${late.join(", ") || "none"}.`);
  if (late.length > 0) process.exitCode = 1;
} finally {
  await Promise.all([browser.close(), rig.stop()]);
  if (!flags.store) rmSync(folder, { recursive: true });
}
