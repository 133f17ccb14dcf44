/** @import { Progress } from "../../libs/tools/src/index.mjs" */

const CLEAR_LINE = "\r\x1b[K";
const REMINDER_SECONDS = 30;

/**
 * Shows steps that run side by side: a line for each thing that happens and, on a terminal, a status line below.
 * A step that reports no progress shows nothing.
 * @param {() => NodeJS.WriteStream} openStream Called late, as a warm start has no use for it.
 */
export function createProgressDisplay(openStream) {
  /** @type {Map<string, Progress & { since: number }>} */
  const running = new Map();
  /** @type {NodeJS.Timeout | undefined} */
  let ticker;

  const isLive = () => openStream().isTTY && process.env.TERM !== "dumb";
  const status = () => `Setting up: ${[...running].map(([name, step]) => `${name} ${amountOf(step)}`).join(", ")}`;

  function redraw() {
    const stream = openStream();
    stream.write(CLEAR_LINE + (running.size ? status().slice(0, (stream.columns || 80) - 1) : ""));
  }

  /** @param {string} text */
  function say(text) {
    openStream().write(`${isLive() ? CLEAR_LINE : ""}${text}\n`);
    if (isLive()) redraw();
  }

  /**
   * @template T
   * @param {string} name
   * @param {(onProgress: (progress: Progress) => void) => Promise<T>} work
   */
  async function step(name, work) {
    let outcome = "failed";
    try {
      const result = await work((progress) => {
        const before = running.get(name);
        running.set(name, { ...progress, since: before?.since ?? performance.now() });
        if (progress.label !== before?.label) say(progress.label);
        ticker ??= isLive() ? setInterval(redraw, 250) : setInterval(() => say(status()), REMINDER_SECONDS * 1000);
      });
      outcome = "ready";
      return result;
    } finally {
      const last = running.get(name);
      running.delete(name);
      if (last) say(`${name}: ${outcome} after ${amountOf({ since: last.since })}`);
      if (running.size === 0) {
        clearInterval(ticker);
        ticker = undefined;
      }
    }
  }

  return { step };
}

/** @param {{ since: number, done?: number, total?: number }} step */
function amountOf({ since, done, total }) {
  if (done && total) return `${Math.floor((100 * done) / total)}%`;
  return `${Math.round((performance.now() - since) / 1000)} s`;
}
