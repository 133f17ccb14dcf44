import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { FUNCTIONS } from "@cuebus/functions";
import { build } from "rolldown";

const WEB = join(import.meta.dirname, "../web");

/** As plain values, so that the page is spared the code that runs them. */
const BUILT_IN = {
  functions: FUNCTIONS.map(({ name, show, question }) => ({ name, headline: show?.headline, question })),
};

/** The console's files by name. */
export async function bundle(): Promise<Map<string, Uint8Array>> {
  const { output } = await build({
    cwd: WEB,
    input: "main.tsx",
    platform: "browser",
    transform: { define: { BUILT_IN: JSON.stringify(BUILT_IN) } },
    write: false,
    output: { format: "esm", minify: true },
  });
  const sheets = (await readdir(join(WEB, "styles"))).filter((name) => name.endsWith(".css")).sort();
  return new Map([
    ["index.html", await readFile(join(WEB, "index.html"))],
    ["icon.svg", await readFile(join(WEB, "icon.svg"))],
    ["pulse.js", await readFile(join(WEB, "pulse.js"))],
    ["app.js", Buffer.from(output[0].code)],
    ["app.css", Buffer.concat(await Promise.all(sheets.map((name) => readFile(join(WEB, "styles", name)))))],
  ]);
}
