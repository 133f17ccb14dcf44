// Real documents: the manuals of packages that the lockfile installs.
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";

const STORE = join(import.meta.dirname, "../../../node_modules/.pnpm");
const PACKAGES = [
  ...["@js-sdsl/ordered-map", "@nats-io/jetstream", "@nats-io/nats-core", "body-parser", "commander", "debug"],
  ...["diff", "dockerode", "glob", "html-to-text", "lru-cache", "openai", "pino", "prom-client", "protobufjs"],
  ...["qs", "ssh2", "undici", "@biomejs/biome"],
];

/** By source, such as `pino/docs/api.md`. Of a package with several versions installed, the newest. */
export function readManuals(): Map<string, Buffer> {
  const manuals = new Map<string, Buffer>();
  for (const name of PACKAGES) {
    const versions = globSync(`${name.replace("/", "+")}@*`, { cwd: STORE });
    const newest = versions.sort((one, other) => one.localeCompare(other, "en", { numeric: true })).at(-1);
    if (!newest) throw new Error(`${name} is not installed.`);
    const cwd = join(STORE, newest, "node_modules", name);
    for (const path of globSync(["{README,Readme}{,.zh-CN}.md", "docs/**/*.md"], { cwd }).sort()) {
      manuals.set(`${name}/${path}`, readFileSync(join(cwd, path)));
    }
  }
  return manuals;
}

/** The same numbers, from 0 up to 1, for the same seed. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

export interface Question {
  language: string;
  packageName: string;
  phrase: string;
  text: string;
}

export function readQuestions(): Question[] {
  const lines = readFileSync(join(import.meta.dirname, "questions.tsv"), "utf8").split("\n");
  return lines
    .filter((line) => line && !line.startsWith("#"))
    .map((line) => {
      const [language = "", packageName = "", phrase = "", text = ""] = line.split("\t");
      return { language, packageName, phrase, text };
    });
}
