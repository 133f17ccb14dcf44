import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";

/** @import { BrowserContext, Locator, Page } from "playwright-core" */
/**
 * @typedef {object} Request
 * @property {"open" | "read" | "click" | "type" | "press" | "back" | "screenshot"} action
 * @property {string} [url]
 * @property {string} [ref]
 * @property {string} [text]
 * @property {string} agent
 * @property {string} screenshot Where to save one.
 * @property {string} visited Where to list the hosts that the action went to.
 */

const DOWNLOADS = "../home/downloads";
const QUIET_MS = 150;
const SETTLE_MS = 5_000;
/** A page whose script never yields answers nothing, not even that it has timed out. */
const HUNG_MS = 60_000;
const MAX_REMARKS = 10;

/** @param {unknown} error */
export function causeOf(error) {
  const [first = "", ...log] = stripVTControlCharacters(error instanceof Error ? error.message : `${error}`).split(
    "\n",
  );
  const obstacle = log.findLast((line) => /is not|intercepts/.test(line))?.replace(/^\s*-/, "") ?? "";
  return first.replace(/^\w+\.\w+: (Error: )?/, "") + obstacle;
}

/** One agent's page. */
export class Tab {
  /** The hosts that the last action went to, as opposed to those from which a page loaded its parts. */
  visited = new Set();
  #session;
  /** The last is the one in use, and those before it are the pages that opened it. @type {Page[]} */
  #pages = [];
  /** @type {string[]} */
  #remarks = [];
  /** The requests and downloads that the last action started, and that have not ended. */
  #open = new Set();
  #status = 200;

  /** @param {BrowserContext} session */
  constructor(session) {
    this.#session = session;
  }

  /** @param {Request} request */
  async perform(request) {
    this.visited.clear();
    this.#open.clear();
    let isHung = false;
    const watchdog = setTimeout(() => {
      isHung = true;
      this.close();
    }, HUNG_MS);
    const { output, failed } = await this.#act(request).then(
      (output) => ({ output, failed: false }),
      (error) => ({ output: isHung ? "The page hung, and was closed." : causeOf(error), failed: true }),
    );
    clearTimeout(watchdog);
    return { output: [...this.#remarks.splice(0), output].join("\n"), failed };
  }

  async close() {
    await Promise.allSettled(this.#pages.map((page) => page.close()));
  }

  get #page() {
    const page = this.#pages.at(-1);
    if (!page) throw new Error("No page is open. Open one first.");
    return page;
  }

  /** @param {Request} request */
  async #act({ action, url, ref, text, screenshot }) {
    if (action === "open") await this.#go(required(url, "url"));
    if (action === "click") await (await this.#element(required(ref, "ref"))).click({ noWaitAfter: true });
    if (action === "press") await (ref ? await this.#element(ref) : this.#page.keyboard).press(required(text, "text"));
    if (action === "back") await this.#back();
    if (action === "type") {
      await enter(await this.#element(required(ref, "ref")), required(text, "text"));
      // The references still hold, and a form has many fields.
      return "Done.";
    }
    if (action === "screenshot") {
      await (ref ? await this.#element(ref) : this.#page).screenshot({ path: screenshot });
      return `Saved to ${screenshot}`;
    }
    await this.#settle();
    return this.#describe();
  }

  /** @param {string} given */
  async #go(given) {
    if (this.#pages.length === 0) await this.#adopt(await this.#session.newPage());
    await this.#page.goto(urlOf(given), { waitUntil: "domcontentloaded" }).catch(async (error) => {
      // Chromium's own error page is on its way, and would cut short whatever comes next.
      await this.#settle();
      if (!/Download is starting/.test(error.message)) throw error;
    });
  }

  async #back() {
    const isFirst = (await this.#page.evaluate("history.length")) === 1;
    if (isFirst && this.#pages.length > 1) await this.#page.close();
    else await this.#page.goBack({ waitUntil: "commit" });
  }

  /** @param {Page} page */
  async #adopt(page) {
    this.#pages.push(page);
    page.on("close", () => (this.#pages = this.#pages.filter((other) => other !== page)));
    page.on("crash", () => page.close().catch(() => {}));
    page.on("popup", (popup) => this.#adopt(popup).finally(() => this.#open.delete(page)));
    page.on("dialog", (dialog) => {
      this.#remark(`accepted a dialog: ${dialog.message().slice(0, 500)}`);
      dialog.accept().catch(() => {});
    });
    page.on("download", async (download) => {
      const path = join(DOWNLOADS, basename(download.suggestedFilename()));
      this.#open.add(download);
      const failure = await download.saveAs(path).catch(causeOf);
      this.#remark(failure ? `a download failed: ${failure}` : `downloaded to ${path}`);
      this.#open.delete(download);
    });
    page.on("request", (request) => {
      if (["document", "fetch", "xhr", "script"].includes(request.resourceType())) this.#open.add(request);
      if (request.isNavigationRequest() && !request.frame().parentFrame()) this.#visit(request.url());
    });
    page.on("response", (response) => {
      if (response.request().isNavigationRequest() && !response.frame().parentFrame()) this.#status = response.status();
    });
    page.on("requestfinished", (request) => this.#open.delete(request));
    page.on("requestfailed", (request) => this.#open.delete(request));
    this.#visit(page.url());
    // Playwright tells of a new window only once it has begun to load, which may be after the page seems quiet.
    const devTools = await this.#session.newCDPSession(page).catch(() => undefined);
    devTools?.on("Page.windowOpen", () => this.#open.add(page));
    await devTools?.send("Page.enable").catch(() => {});
  }

  /** @param {string} url */
  #visit(url) {
    const { hostname, port } = new URL(url || "about:blank");
    const host = hostname.replace(/\.$/, "");
    if (host) this.visited.add(port ? `${host}:${port}` : host);
  }

  /** @param {string} text */
  #remark(text) {
    if (this.#remarks.length < MAX_REMARKS) this.#remarks.push(`[${text}]`);
  }

  /** @param {string} given */
  async #element(given) {
    const ref = /(f\d+)?e\d+/.exec(given)?.[0];
    const element = this.#page.locator(`aria-ref=${ref}`);
    if (ref && (await element.count().catch(() => 0)) > 0) return element;
    throw new Error(`The page has no element ${given.slice(0, 100)}. Read it again for its references.`);
  }

  /** Waits for what the action set off, but not for ever: some pages never fall quiet. */
  async #settle() {
    const deadline = Date.now() + SETTLE_MS;
    for (let quietSince = Date.now(); Date.now() < Math.min(deadline, quietSince + QUIET_MS); await sleep(25)) {
      if (this.#open.size > 0) quietSince = Date.now();
    }
    await this.#page.waitForLoadState("domcontentloaded", { timeout: SETTLE_MS }).catch(() => {});
  }

  async #describe() {
    const page = this.#page;
    const outline = await page.ariaSnapshot({ mode: "ai", timeout: HUNG_MS / 2 });
    const status = this.#status >= 400 && page.url().startsWith("http") ? ` (HTTP ${this.#status})` : "";
    const heading = [page.url().slice(0, 2_000) + status, await page.title()].filter(Boolean);
    return [...heading, outline.replaceAll(" [cursor=pointer]", "")].join("\n");
  }
}

/**
 * @param {string | undefined} value
 * @param {string} name
 */
function required(value, name) {
  if (value === undefined) throw new Error(`This action needs \`${name}\`.`);
  return value;
}

/** @param {string} given */
function urlOf(given) {
  if (/^([a-z]+:\/\/|about:|data:)/i.test(given)) return given;
  if (existsSync(given)) return pathToFileURL(given).href;
  return `${/^[^/]*:\d+/.test(given) ? "http" : "https"}://${given}`;
}

/**
 * @param {Locator} element
 * @param {string} text What to type, the option to select, or the path of the file to upload.
 */
async function enter(element, text) {
  const kind = await element.evaluate((node) => ("type" in node ? String(node.type) : ""));
  if (kind.startsWith("select")) await element.selectOption(text);
  else if (kind === "file") await element.setInputFiles(text);
  else await element.fill(text);
}
