// The rules that keep the parts of cuebus apart. Tests may wire up whatever they like.
import { posix } from "node:path";

export interface SourceFile {
  /** From the repository's root. */
  path: string;
  text: string;
}

/** The folder of each workspace package, by its name. */
export type Packages = ReadonlyMap<string, string>;

const SPECIFIER = /\b(?:from|import|require|load)\s*\(?\s*"([^"\n]+)"/g;
const NATS_CLIENT = /^(@nats-io\/|nats$)|\.link\.(connection|jetstream|manager)\b/;
const PURE_IMPORTS = new Set(["libs/context", "libs/protocol", "libs/system", "zod", "node:crypto"]);
const EFFECTS =
  /\b(fetch\(|process\.\w|console\.\w|setTimeout\(|Date\.now\(|new Date\(\)|Math\.random\(|random(UUID|Bytes)\b|createLogger|lockFile|spawnTethered)/;

export const isTest = (path: string): boolean => /\.test\.tsx?$|\/testing\//.test(path);

export function violationsIn({ path, text }: SourceFile, packages: Packages): string[] {
  const own = packageOf(path);
  const problems = [...text.matchAll(SPECIFIER)].flatMap(([, specifier = ""]) => {
    const rule = brokenRule(own, targetOf(path, specifier, packages));
    return rule ? [`imports ${specifier}, but ${rule}`] : [];
  });
  const link = own !== "libs/actors" && NATS_CLIENT.exec(text)?.[0];
  if (link) problems.push(`uses ${link}, but only libs/actors speaks NATS`);
  const effect = own === "libs/context" && EFFECTS.exec(text)?.[0];
  if (effect) problems.push(`uses ${effect}, but libs/context is pure`);
  return problems.map((problem) => `${path} ${problem}.`);
}

function brokenRule(own: string, target: string): string | undefined {
  if (target === own) return undefined;
  if (
    target.startsWith("services/") &&
    own !== "services/server" &&
    !(own === "services/cli" && target === "services/server")
  ) {
    return own.startsWith("services/") ? "services meet only on the bus" : "only the server imports services";
  }
  if (NATS_CLIENT.test(target) && own !== "libs/actors") return "only libs/actors speaks NATS";
  if (own === "libs/actors" && target.startsWith("libs/") && target !== "libs/system") {
    return "libs/actors knows no agent";
  }
  if (own === "libs/context" && !PURE_IMPORTS.has(target)) return "libs/context is pure";
  return undefined;
}

/** A workspace package's folder, however it is reached, or else the specifier. */
function targetOf(path: string, specifier: string, packages: Packages): string {
  if (specifier.startsWith(".")) return packageOf(posix.join(posix.dirname(path), specifier));
  return packages.get(specifier.split("/").slice(0, 2).join("/")) ?? specifier;
}

function packageOf(path: string): string {
  return /^((libs|services)\/)?[^/]+/.exec(path)?.[0] ?? "";
}
