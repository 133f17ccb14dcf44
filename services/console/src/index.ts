import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";

export interface ConsoleAsset {
  contentType: string;
  body: Uint8Array;
}

const ASSETS = [
  { path: "/", file: "index.html", contentType: "text/html; charset=utf-8" },
  { path: "/console/app.js", file: "app.js", contentType: "text/javascript; charset=utf-8" },
  { path: "/console/pulse.js", file: "pulse.js", contentType: "text/javascript; charset=utf-8" },
  { path: "/console/app.css", file: "app.css", contentType: "text/css; charset=utf-8" },
  { path: "/console/icon.svg", file: "icon.svg", contentType: "image/svg+xml" },
];

/** Only a package or an image has it. */
const BUILT = new URL("../dist/", import.meta.url);

let assets: Promise<ReadonlyMap<string, ConsoleAsset>> | undefined;

/** The console's files by URL path. A checkout bundles them on the first call, so it needs no build step. */
export function consoleAssets(): Promise<ReadonlyMap<string, ConsoleAsset>> {
  assets ??= load().catch((error: unknown) => {
    assets = undefined;
    throw error;
  });
  return assets;
}

async function load(): Promise<ReadonlyMap<string, ConsoleAsset>> {
  const bundled = existsSync(new URL("index.html", BUILT)) ? undefined : await (await import("./bundle.ts")).bundle();
  const entries = ASSETS.map(async ({ path, file, contentType }) => {
    const body = bundled?.get(file) ?? (await readFile(new URL(file, BUILT)));
    return [path, { contentType, body }] as const;
  });
  return new Map(await Promise.all(entries));
}
