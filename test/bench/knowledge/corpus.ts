// Real documents: the manuals of packages that the lockfile installs.
import { globSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";

const STORE = join(import.meta.dirname, "../../../node_modules/.pnpm");
const PACKAGES = [
  ...["@js-sdsl/ordered-map", "@nats-io/jetstream", "@nats-io/nats-core", "body-parser", "commander", "debug"],
  ...["diff", "dockerode", "glob", "lru-cache", "openai", "pino", "prom-client", "protobufjs"],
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
    for (const path of globSync(["{README,Readme}{,.zh-CN,.es,.fr,.ja,.kr,.ru}.md", "docs/**/*.md"], { cwd }).sort()) {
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
  set: string;
  packageName: string;
  phrase: string;
  text: string;
}

export function readQuestions(): Question[] {
  const lines = readFileSync(join(import.meta.dirname, "questions.tsv"), "utf8").split("\n");
  return lines
    .filter((line) => line && !line.startsWith("#"))
    .map((line) => {
      const [set = "", packageName = "", phrase = "", text = ""] = line.split("\t");
      return { set, packageName, phrase, text };
    });
}

const Answered = z.object({ question: z.string(), answers: z.array(z.object({ text: z.string() })) });
const Paragraph = z.object({ context: z.string(), qas: z.array(Answered) });
const Squad = z.object({ data: z.array(z.object({ paragraphs: z.array(Paragraph) })) });

/** A file in SQuAD's format: each article as a document, and the first question on each paragraph. */
export function readSquad(file: string): { documents: Map<string, Buffer>; questions: Question[] } {
  const articles = Squad.parse(JSON.parse(readFileSync(file, "utf8"))).data.map(({ paragraphs }) => paragraphs);
  const textOf = (paragraphs: z.infer<typeof Paragraph>[]) => paragraphs.map(({ context }) => context).join("\n\n");
  const questions = articles.flatMap((paragraphs, at) =>
    paragraphs.flatMap(({ qas }) =>
      qas.slice(0, 1).map(({ question, answers }) => {
        const phrase = (answers[0]?.text ?? "").normalize().replace(/\s+/g, " ");
        return { set: basename(file), packageName: String(at), phrase, text: question };
      }),
    ),
  );
  return { documents: new Map(articles.map((one, at) => [`${at}/${at}.txt`, Buffer.from(textOf(one))])), questions };
}
