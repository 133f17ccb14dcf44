// Path templates, and how far a value with slashes may lead. In a glob, `*` stays within a step and `**` does not.
import { unescape as percentDecode } from "node:querystring";
import { invalidArguments } from "../arguments.ts";
import type { PathBounds } from "../catalog/catalog.ts";
import { oneLine } from "../catalog/text.ts";

export const VARIABLE = /{([^{}]+)}/g;

export interface Variable {
  name: string;
  /** What the template itself says that it may hold. */
  glob: string | undefined;
}

/** Slashes are allowed by `{+name}` (RFC 6570), `{name+}` (AWS), `{*name}`, `{name*}` and `{name=shelves/*}` (Google). */
export function variableOf(text: string): Variable {
  const [marked = "", form] = text.split("=", 2);
  const name = marked.replace(/^(\+|\*\*?)|[+*]$/g, "") || marked;
  return { name, glob: form ?? (name === marked ? undefined : "**") };
}

/** The pattern of a resource's name, as Google's tools write it: `^shelves/[^/]+/books/.+$`. */
export function globOfPattern(pattern: string): string | undefined {
  const glob = pattern
    .replace(/^\^|\$$/g, "")
    .replace(/\[\^\/][+*]/g, "*")
    .replace(/\.[+*]/g, "**");
  return /^[\w-]+(\/([\w-]+|\*\*?))+$/.test(glob) ? glob : undefined;
}

export function holdsSlashes(glob: string): boolean {
  return /\/|\*\*/.test(glob);
}

export function globOfPath(template: string, globs = new Map<string, string>()): string {
  const globOf = ({ name, glob }: Variable): string => globs.get(name) ?? glob ?? "*";
  return withoutQuery(template.replace(VARIABLE, (_, text: string) => globOf(variableOf(text))));
}

/** Some descriptions tell operations apart by a query or a fragment in the path. */
function withoutQuery(path: string): string {
  return path.replace(/[?#].*/s, "");
}

/** Gives those of a method's routes that a server may prefer to a glob, since they overlap with it and say more. */
export function rivalsAmong(routes: PathBounds["others"]): (own: string) => PathBounds["others"] {
  const parsed = routes.map((route) => ({ route, ...outlineOf(route.glob) }));
  return (own) => {
    const { head, end, length } = outlineOf(own);
    const others = parsed.filter(
      (other) =>
        other.length > length &&
        (other.end.endsWith(end) || end.endsWith(other.end)) &&
        head.every((step, index) => step === undefined || step === (other.head[index] ?? step)),
    );
    return others.map(({ route }) => route);
  };
}

/** What is fixed in a glob: whole steps before the first `**`, its end, and how many characters in all. */
function outlineOf(glob: string): { head: (string | undefined)[]; end: string; length: number } {
  const text = loosely(glob);
  const steps = text.replace(/\*\*.*/s, "*").split("/");
  return {
    head: steps.map((step) => (step.includes("*") ? undefined : step)),
    end: text.slice(text.lastIndexOf("*") + 1),
    length: text.replaceAll("*", "").length,
  };
}

/** As the most lenient server would read it. */
function loosely(path: string): string {
  return path
    .toLowerCase()
    .replace(/[/\\]+/g, "/")
    .replace(/\/$/, "");
}

/** An approval is for one operation, so its values must not spell the path of another. */
export function checkBounds(path: string, { own, others }: PathBounds): void {
  const decode = (text: string): string => percentDecode(text.replace(/%2F/gi, "%252F"));
  const asked = decode(withoutQuery(path));
  if (!fits(decode(own), asked)) {
    throw invalidArguments(`The path must have the form ${oneLine(own, 200)}, and it would be ${oneLine(asked, 200)}.`);
  }
  const loose = loosely(asked);
  const other = others.find(({ glob }) => fits(loosely(decode(glob)), loose));
  if (other) throw invalidArguments(`${oneLine(asked, 200)} is the path of another operation: ${other.id}.`);
}

/** With no backtracking, since both the glob and the path come from outside. */
function fits(glob: string, path: string): boolean {
  const [wanted, steps] = [glob.split("/"), path.split("/")];
  const isOpen = (step: string): boolean => step.includes("**");
  const [first, last] = [wanted.findIndex(isOpen), wanted.findLastIndex(isOpen)];
  if (first < 0 ? steps.length !== wanted.length : steps.length < wanted.length) return false;
  if (first >= 0) {
    steps.splice(first, 0, steps.splice(first, steps.length - wanted.length + last - first + 1).join("/"));
    wanted.splice(first, 0, wanted.splice(first, last - first + 1).join("/"));
  }
  return wanted.every((step, index) => fitsText(step, steps[index] ?? ""));
}

function fitsText(glob: string, text: string): boolean {
  const [start = "", ...pieces] = glob.split(/\*+/);
  const end = pieces.pop();
  if (end === undefined) return text === start;
  let at = start.length;
  for (const piece of pieces) {
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return text.startsWith(start) && text.endsWith(end) && at <= text.length - end.length;
}
