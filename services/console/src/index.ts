import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { extname } from "node:path";

export interface ConsoleAsset {
  contentType: string;
  body: Uint8Array;
}

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
};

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
  const files: Iterable<readonly [string, Uint8Array]> = existsSync(new URL("index.html", BUILT))
    ? await Promise.all(
        (await readdir(BUILT)).map(async (name) => [name, await readFile(new URL(name, BUILT))] as const),
      )
    : await (await import("./bundle.ts")).bundle();
  return new Map(
    Array.from(files, ([name, body]) => [
      name === "index.html" ? "/" : `/console/${name}`,
      { contentType: TYPES[extname(name)] ?? "text/plain; charset=utf-8", body },
    ]),
  );
}
