// A stack, a browser and a fresh page for each test of a file.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { consoleAssets } from "@cuebus/console";
import type { Browser, Locator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import { type Stack, type StackOptions, startStack } from "../support/index.ts";
import { audit } from "./audit.ts";
import { launchBrowser, PRICES } from "./browser.ts";

export interface Visit {
  stack: Stack;
  origin: string;
  /** Its `context()` opens further tabs. */
  page: Page;
  /** Uncaught errors, what the content security policy refused, and requests to any other origin. A test must leave none. */
  faults: string[];
  job: Stack["provider"]["job"];
  open(path: string, key?: string): Promise<unknown>;
  press(name: string | RegExp, within?: Locator): Promise<void>;
  follow(name: string | RegExp): Promise<void>;
  sees(text: string | RegExp, within?: Locator): Promise<void>;
  region(name: string): Locator;
  audit(name: string): Promise<void>;
}

export function visitConsole(options: StackOptions = {}): Visit {
  let browser: Browser;
  const server = createServer((request, response) => visit.stack.gateway.handleHttp(request, response));
  const methods: Omit<Visit, "stack" | "origin" | "page" | "faults"> = {
    job: (script) => visit.stack.provider.job(script),
    open: (path, key = visit.stack.apiKey) =>
      visit.page.goto(`${visit.origin}/#${path}${path.includes("?") ? "&" : "?"}key=${key}`),
    press: (name, within) => (within ?? visit.page).getByRole("button", { name, exact: true }).click(),
    follow: (name) => visit.page.getByRole("link", { name }).click(),
    sees: (text, within) => (within ?? visit.page).getByText(text).first().waitFor(),
    region: (name) => visit.page.getByRole("region", { name, exact: true }),
    audit: (name) => audit(visit.page, name),
  };
  const visit = methods as Visit;

  beforeAll(async () => {
    [visit.stack, browser] = await Promise.all([
      startStack({ models: PRICES, isPatient: true, ...options, gateway: { consoleAssets, ...options.gateway } }),
      launchBrowser(),
      once(server.listen(0, "127.0.0.1"), "listening"),
    ]);
    visit.origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  });

  beforeEach(async () => {
    visit.faults = [];
    const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, reducedMotion: "reduce" });
    context.on("weberror", (error) => visit.faults.push(error.error().message));
    context.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && visit.faults.push(line.text()));
    context.on("request", (sent) => new URL(sent.url()).origin !== visit.origin && visit.faults.push(sent.url()));
    visit.page = await context.newPage();
  });

  afterEach(async () => {
    await visit.page.context().close();
    expect(visit.faults).toEqual([]);
  });

  afterAll(async () => {
    await browser?.close();
    server.close().closeAllConnections();
    await visit.stack?.stop();
  });
  return visit;
}
