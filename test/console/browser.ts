import { ensureTool } from "@cuebus/tools";
import { type Browser, chromium } from "playwright-core";

export async function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: (await ensureTool("chromium")).path });
}

export const PRICES = { catalog: { scripted: { prices: { input: 2.5, cacheRead: 0.25, output: 10 } } } };
