// Keeps Chromium running between calls. Each agent has a tab of its own, and all share the cookies.
import { rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createServer } from "node:net";
import { json } from "node:stream/consumers";
import { causeOf, Tab } from "./tab.mjs";

/** @import { BrowserContext } from "playwright-core" */
/** @import { Request } from "./tab.mjs" */

const MAX_TABS = 8;
const ACTION_TIMEOUT_MS = 5_000;
const NAVIGATION_TIMEOUT_MS = 30_000;

const [path = "", options = ""] = process.argv.slice(2);
const { playwright, chromium, keyHash } = JSON.parse(options);
// A command that stops its own server with `pkill -f node` should not close the pages.
process.title = "browser";
/** By agent, the one used longest ago first. @type {Map<string, Tab>} */
const tabs = new Map();

/** @returns {Promise<BrowserContext>} */
async function launch() {
  /** @type {typeof import("playwright-core")} */
  const library = createRequire(import.meta.url)(playwright);
  const browser = await library.chromium.launch({
    executablePath: chromium,
    args: [
      // Only pages get the proxy, so what Chromium fetches for itself goes nowhere, and is nobody's concern.
      "--no-proxy-server",
      // It would describe every form to its maker, through the page's proxy. It refuses this port.
      "--autofill-server-url=http://0.0.0.0:1/",
      "--disable-gpu",
      `--ignore-certificate-errors-spki-list=${keyHash}`,
    ],
  });
  browser.on("disconnected", () => process.exit(1));
  const own = (process.env.NO_PROXY ?? "").replace("::1", "[::1]");
  const proxy = { server: process.env.HTTP_PROXY ?? "", bypass: `<-loopback>,${own}` };
  const session = await browser.newContext({ proxy, viewport: { width: 1280, height: 800 } });
  session.setDefaultTimeout(ACTION_TIMEOUT_MS);
  session.setDefaultNavigationTimeout(NAVIGATION_TIMEOUT_MS);
  return session;
}

/**
 * @param {BrowserContext} session
 * @param {Request} request
 */
async function answer(session, request) {
  const tab = tabs.get(request.agent) ?? new Tab(session);
  tabs.delete(request.agent);
  tabs.set(request.agent, tab);
  for (const [agent, unused] of [...tabs].slice(0, -MAX_TABS)) {
    tabs.delete(agent);
    await unused.close();
  }
  const result = await tab.perform(request);
  writeFileSync(request.visited, [...tab.visited].join("\n"));
  return result;
}

try {
  const session = await launch();
  rmSync(path, { force: true });
  const server = createServer({ allowHalfOpen: true }, async (socket) => {
    socket.on("error", () => {});
    const result = await json(socket.iterator({ destroyOnReturn: false }))
      .then((request) => answer(session, /** @type {Request} */ (request)))
      .catch((error) => ({ output: causeOf(error), failed: true }));
    socket.end(JSON.stringify(result));
  });
  server.listen(path, () => process.stdout.write("ready"));
} catch (error) {
  process.stdout.write(String(error).slice(0, 1_500), () => process.exit(1));
}
