import { join } from "node:path";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect } from "vitest";

/** Colours do not depend on the width, so the first two show all that axe can find. */
const LOOKS = [
  { width: 390, height: 844, colorScheme: "dark" },
  { width: 1280, height: 900, colorScheme: "light" },
  { width: 390, height: 844, colorScheme: "light" },
  { width: 1280, height: 900, colorScheme: "dark" },
] as const;

/**
 * The page as it stands must have no serious fault by axe, and fit the window's width. With SHOTS=FOLDER it is also
 * checked and pictured in every look.
 */
export async function audit(page: Page, name: string): Promise<void> {
  const folder = process.env.SHOTS;
  const before = page.viewportSize() ?? LOOKS[1];
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  for (const { colorScheme, ...size } of LOOKS.slice(0, folder ? undefined : 2)) {
    const look = `${name}-${size.width}-${colorScheme}`;
    await Promise.all([page.setViewportSize(size), page.emulateMedia({ colorScheme })]);
    if (folder) await page.screenshot({ path: join(folder, `${look}.png`) });
    expect(await page.evaluate(findFaults), look).toEqual([]);
  }
  await Promise.all([page.setViewportSize(before), page.emulateMedia({ colorScheme: "light" })]);
}

async function findFaults(): Promise<string[]> {
  await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ["violations"] });
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const tooWide = [...document.querySelectorAll("html, main, dialog[open]")].filter(
    (box) => box.scrollWidth > box.clientWidth,
  );
  return [
    ...serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
    ...tooWide.map((box) => `${box.localName} scrolls sideways`),
  ];
}
