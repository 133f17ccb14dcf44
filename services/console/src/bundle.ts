import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { FUNCTIONS } from "@cuebus/functions";
import { build, type OutputChunk } from "rolldown";

const WEB = join(import.meta.dirname, "../web");
const PACKAGE_FOLDER = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/;

/** As plain values, so that the page is spared the code that runs them. */
const BUILT_IN = {
  functions: FUNCTIONS.map(({ name, show, question }) => ({ name, headline: show?.headline, question })),
};

/** A script and the chunks that it loads on need, whose names begin with its own. */
async function bundleScript(name: string, input: string): Promise<OutputChunk[]> {
  const { output } = await build({
    cwd: WEB,
    input: { [name]: input },
    platform: "browser",
    resolve: { alias: { "csv-parse/sync": "csv-parse/browser/esm/sync" } },
    transform: { define: { BUILT_IN: JSON.stringify(BUILT_IN) } },
    write: false,
    output: { format: "esm", minify: true, chunkFileNames: `${name}-[hash].js` },
  });
  return output.filter((file) => file.type === "chunk");
}

/** Minifying drops the notices that the libraries' licences ask every copy to carry. */
async function licencesOf(chunks: OutputChunk[]): Promise<string> {
  const modules = chunks.flatMap(({ moduleIds }) => moduleIds);
  const folders = new Set(modules.flatMap((id) => PACKAGE_FOLDER.exec(id.replaceAll("\\", "/"))?.[0] ?? []));
  const notices = [...folders].map(async (folder) => {
    const { name, version, license } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
    const files = (await readdir(folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const texts = await Promise.all(files.map((file) => readFile(join(folder, file), "utf8")));
    return [`# ${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return (await Promise.all(notices)).sort().join("\n\n");
}

/** The console's files by name. */
export async function bundle(): Promise<Map<string, Uint8Array>> {
  const workers = ["markdown", "code", "table", "svg"].map((name) => bundleScript(name, `reading/workers/${name}.ts`));
  const chunks = (await Promise.all([bundleScript("app", "main.tsx"), ...workers])).flat();
  const sheets = (await readdir(join(WEB, "styles"))).filter((name) => name.endsWith(".css")).sort();
  return new Map<string, Uint8Array>([
    ["index.html", await readFile(join(WEB, "index.html"))],
    ["icon.svg", await readFile(join(WEB, "icon.svg"))],
    ["pulse.js", await readFile(join(WEB, "pulse.js"))],
    ["app.css", Buffer.concat(await Promise.all(sheets.map((name) => readFile(join(WEB, "styles", name)))))],
    ["licenses.txt", Buffer.from(await licencesOf(chunks))],
    ...chunks.map(({ fileName, code }) => [fileName, Buffer.from(code)] as const),
  ]);
}
