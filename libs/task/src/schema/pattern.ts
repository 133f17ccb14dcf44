// A schema's pattern is a JavaScript regular expression with the `u` flag, which refuses much that others take.

const SURROGATE = /[\ud800-\udfff]/;
/** What a pattern means by these depends on the `u` flag. */
const NEEDS_UNICODE = /\\p|\\u[{d]|\(\?[ims-]|[\ud800-\udfff]/i;

/** In a job, V8 turns to a linear search when a pattern backtracks too much, but only if it has no `u` flag. */
export function patternOf(given: string): { test(text: string): boolean; toString(): string } {
  const unicode = compiled(given);
  if (NEEDS_UNICODE.test(unicode.source)) return unicode;
  const plain = new RegExp(unicode.source);
  return { test: (text) => (SURROGATE.test(text) ? unicode : plain).test(text), toString: () => String(unicode) };
}

function compiled(source: string): RegExp {
  try {
    return new RegExp(source, "u");
  } catch {
    return new RegExp(fromPython(source), "u");
  }
}

const ESCAPE = String.raw`\\(?:[pPu]\{[^{}]*\}|U[\da-fA-F]{8}|.)`;
const CLASS = String.raw`\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]`;
const TOKEN = String.raw`${ESCAPE}|${CLASS}|\(\?P=\w+\)|\(\?P<|\(\?#[^)]*\)|\{(?:\d+,?\d*|,\d+)\}|[{}\]]`;
const ANCHORS: Record<string, string> = { "\\A": "(?<![^])", "\\Z": "(?![^])", "\\z": "(?![^])" };

/** What has no sure counterpart stays, to be refused. */
function fromPython(source: string): string {
  const [prefix = "", flags = ""] = /^\^?\(\?([aimsux]+)\)/.exec(source) ?? [];
  const tokens = new RegExp(flags.includes("x") ? String.raw`${TOKEN}|\s+|#[^\n]*` : TOKEN, "gsu");
  const body = (prefix.startsWith("^") ? "^" : "") + source.slice(prefix.length).replace(tokens, translated);
  const modifiers = flags.replace(/[aux]/g, "");
  return modifiers ? `(?${modifiers}:${body})` : body;
}

function translated(token: string): string {
  if (token.startsWith("\\")) return ANCHORS[token] ?? escaped(token);
  if (token.startsWith("[")) return characterClass(token);
  if (token.startsWith("(?P=")) return `\\k<${token.slice(4, -1)}>`;
  if (token === "(?P<") return "(?<";
  if (/^[{}\]]$/.test(token)) return `\\${token}`;
  // What is left is a count, a comment or blank space.
  return token.startsWith("{") ? token.replace("{,", "{0,") : "";
}

function escaped(token: string): string {
  if (/^\\U.{8}$/.test(token)) return `\\u{${token.slice(2)}}`;
  if (/^\\[a-z\d]/i.test(token)) return token;
  const code = token.codePointAt(1) ?? 0;
  return code < 0x80 ? `\\x${code.toString(16).padStart(2, "0")}` : token.slice(1);
}

function characterClass(token: string): string {
  // POSIX's [[:alpha:]] means one thing to Python and another to everyone else.
  if (/\[:\w+:\]/.test(token)) return token;
  const opening = token.startsWith("[^") ? "[^" : "[";
  const members = token.slice(opening.length, -1).match(new RegExp(`${ESCAPE}|.`, "gsu")) ?? [];
  const isSet = (member = ""): boolean => /^\\[dswp]/i.test(member);
  const written = members.map((member, at) => {
    const isPlainHyphen = member === "-" && (isSet(members[at - 1]) || isSet(members[at + 1]));
    if (isPlainHyphen || member === "]") return `\\${member}`;
    return member.startsWith("\\") ? escaped(member) : member;
  });
  return `${opening}${written.join("")}]`;
}
