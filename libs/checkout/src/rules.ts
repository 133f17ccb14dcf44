// What stays behind when a folder is sent. The console runs this in a browser.
import ignore, { type Ignore } from "ignore";

export * from "./git-index.ts";
export * from "./paths.ts";

const OPTIONS = { ignorecase: false, allowRelativePaths: true };

/** As in a .gitignore. A folder's path is tested with a "/" at its end. */
export const patternsOf = (lines: string[]): Ignore => ignore(OPTIONS).add(lines);

const SECRET_NAMES = ignore({ ...OPTIONS, ignorecase: true }).add(
  `.env .env.* .env-* *.env .envrc .dev.vars !.env*.example !.env*.sample !.env*.template !.env*.dist !example.env !sample.env
  id_rsa id_dsa id_ecdsa id_ecdsa_sk id_ed25519 id_ed25519_sk *.key *.p12 *.pfx *.jks *.keystore *.ppk *.kdbx
  .netrc _netrc .npmrc .pypirc .git-credentials .pgpass .my.cnf .htpasswd .vault-token .s3cfg hgrc kubeconfig
  credentials.json client_secret*.json secrets.json secrets.yaml secrets.yml secrets.toml *.tfstate *.tfstate.* *.tfvars
  .ssh/ .gnupg/ .aws/ .azure/ .kube/ **/.docker/config.json **/.config/gcloud/ **/.config/gh/ **/.local/share/cuebus/`.split(
    /\s+/,
  ),
);

export const hasSecretName = (path: string): boolean => SECRET_NAMES.ignores(path);

/** A bare repository's settings hold its remotes' addresses, and so perhaps their tokens. */
export const isGitsSettings = (name: string, hasBeside: (name: string) => boolean): boolean =>
  name === "config" && ["HEAD", "objects"].every((one) => hasBeside(one));

/** Folders that can be made again. The default of the setting `unstoredFolders`. */
export const REMADE_FOLDERS = "node_modules .venv .tox __pycache__ .mypy_cache .pytest_cache .ruff_cache".split(" ");

/** An apply's own folder is named so, and then after its process. */
export const STAGE_PREFIX = ".cuebus-apply-";

/** A larger file is no key, whatever it quotes. */
export const MAX_KEY_BYTES = 64 * 1024;
/** With its body, in PEM or inside a JSON string, so that code which only names the heading is no key. */
const PRIVATE_KEY = /PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn]|[\w-]+: [^\n]*\n){1,20}[A-Za-z0-9+/]{40}/;

export const holdsPrivateKey = (text: string): boolean => PRIVATE_KEY.test(text);

export const isPrivateKey = (bytes: Uint8Array): boolean =>
  bytes.length <= MAX_KEY_BYTES && holdsPrivateKey(new TextDecoder().decode(bytes));

const linesOf = (text: string): string[] =>
  text
    .replace(/^\uFEFF/, "")
    .split(/\r?\n/)
    .filter((line) => line.trim() !== "" && !line.startsWith("#"));

/** `names` lead to the match from the folder of the pattern's file. */
function parsePattern(line: string): { sign: string; names: string[] } {
  const sign = line.startsWith("!") ? "!" : "";
  const body = line.slice(sign.length);
  const isAnchored = /\/./.test(body.trimEnd());
  return { sign, names: (isAnchored ? body.replace(/^\//, "") : `**/${body}`).split(/\/(?=.)/) };
}

/** The rules in force in a folder: those from above it, and then those of its own .gitignore. */
export function withIgnoreFile(above: Ignore, folder: string, text: string): Ignore {
  const start = folder ? `/${folder.replace(/[\\*?[]/g, "\\$&")}/` : "/";
  const lines = linesOf(text).map((line) => {
    const { sign, names } = parsePattern(line);
    return folder ? sign + start + names.join("/") : line;
  });
  return ignore(OPTIONS).add(above).add(lines);
}

/** What a .gitignore says of a folder further down, as lines for a .gitignore of that folder. */
export function patternsBelow(text: string, folder: string): string[] {
  function descend(names: string[], [next, ...way]: string[]): string[][] {
    const [first = "", ...rest] = names;
    if (next === undefined || names.length === 0) return names.length > 0 ? [names] : [];
    if (first === "**")
      return [names, ...descend(rest, [next, ...way]), ...way.flatMap((_, n) => descend(rest, way.slice(n)))];
    return patternsOf([`/${first}`]).ignores(`${next}/`) ? descend(rest, way) : [];
  }
  return linesOf(text).flatMap((line) => {
    const { sign, names } = parsePattern(line);
    return descend(names, folder.split("/")).map((rest) => `${sign}${rest[0] === "**" ? "" : "/"}${rest.join("/")}`);
  });
}
