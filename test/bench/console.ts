// How the console behaves on a long task: while it runs, when it is opened afterwards, and under scrolling and keys.
// Usage: npm run bench console [STEPS]
import { launchBrowser } from "../console/browser.ts";
import { startService } from "../console/service.ts";
import { call, shell } from "../support/index.ts";

const count = Number(process.argv[2] ?? 5_000);
const [service, browser] = await Promise.all([startService({ provider: { keepRequests: false } }), launchBrowser()]);
const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
page.setDefaultTimeout(1_200_000);
const activity = page.getByRole("region", { name: "Activity", exact: true });
const chart = page.getByRole("slider");

/** Times `work`, and the gaps between the frames that the page draws meanwhile. */
async function measure(label: string, work: () => Promise<unknown>): Promise<void> {
  const recorder = await page.evaluateHandle(() => {
    const state = { gaps: [] as number[], isOn: true };
    let last = performance.now();
    requestAnimationFrame(function frame() {
      state.gaps.push(performance.now() - last);
      last = performance.now();
      if (state.isOn) requestAnimationFrame(frame);
    });
    return state;
  });
  const start = performance.now();
  await work();
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  const gaps = await recorder.evaluate((state) => Object.assign(state, { isOn: false }).gaps.sort((a, b) => a - b));
  const [median, p99, worst] = [0.5, 0.99, 1].map((share) => Math.round(gaps[Math.floor(share * (gaps.length - 1))]));
  const elements = await page.locator("*").count();
  console.log(`${label}: ${seconds} s; frames ${median} ms, p99 ${p99}, worst ${worst}; ${elements} elements`);
}

async function repeat(times: number, act: () => Promise<unknown>): Promise<void> {
  for (let turn = 0; turn < times; turn++) await act();
}

async function untilWhole(): Promise<void> {
  await activity.locator(".outcome").waitFor();
  await page.locator(`[role=slider][aria-valuemax="${count}"]`).waitFor();
}

try {
  const steps = Array.from({ length: count - 1 }, (_, n) =>
    n === 0
      ? shell(`seq -f 'line %g of the log' ${count + 8} > log`)
      : call("file_read", { path: "log", offset: n, limit: 8 }),
  );
  const task = await service.client.submit(service.stack.provider.job({ steps }).prompt, {
    contextLimit: 32_000,
    limits: { unlimitedSteps: true },
  });
  const open = (): Promise<unknown> => page.goto(`${service.http}/#/tasks/${task.id}?key=${service.stack.apiKey}`);
  await open();
  await measure(`Following ${count} steps live`, untilWhole);

  await page.goto(`${service.http}/#/tasks`);
  await page.reload();
  await measure("Opening it afterwards", () => open().then(untilWhole));
  await activity.hover();
  await measure("Scrolling, 200 turns of 600 px", () => repeat(200, () => page.mouse.wheel(0, -600)));
  await chart.focus();
  await measure("200 arrow keys on the chart", () => repeat(200, () => page.keyboard.press("ArrowLeft")));
  await measure("Opening that step's prompt", async () => {
    await page.keyboard.press("Enter");
    await page.getByText("Matches what was sent").waitFor();
  });
  if (process.env.SHOT) await page.keyboard.press("Escape").then(() => page.screenshot({ path: process.env.SHOT }));
} finally {
  await Promise.all([browser.close(), service.stop()]);
}
