// What a finished remote task comes to: a text, and files under names that are safe in a workspace.
import { posix } from "node:path";
import type { Artifact, Part } from "@a2a-js/sdk";
import { headOf } from "@cuebus/system";
import { extension } from "mime-types";
import { messageOf, type RemoteTask } from "./remote-task.ts";

const MAX_FOLDERS = 8;
/** Of up to three bytes each, which leaves room for a number in a name of 255. */
const MAX_STEM = 64;
const MAX_EXTENSION = 12;

export interface ReturnedFile {
  /** As the agent calls it. */
  name: string;
  source: { chunks: Uint8Array[] } | { url: string };
}

export interface Result {
  text: string;
  files: ReturnedFile[];
}

/** Results are in artifacts. An agent that makes no text there has its last words for one. */
export function resultOf(task: RemoteTask, wantsValue: boolean, streams: boolean): Result {
  const made = [...task.artifacts.values()].map((artifact) => contentOf(artifact, streams));
  const said = contentOf({ name: "", parts: messageOf(task)?.parts ?? [] }, false);
  const files = [...made, said].flatMap((content) => content.files);
  const sources = made.some(({ text, values }) => text.trim() || values.length > 0) ? made : [said];
  const value = wantsValue ? [said, ...made].flatMap(({ values }) => values).at(-1) : undefined;
  if (value !== undefined) return { text: value, files };
  const texts = sources.flatMap(({ text, values }) => [text, ...values]).filter((text) => text.trim());
  const text = texts.join("\n\n");
  // The agent's model could be asked for JSON only in words, and cannot be asked again.
  return { text: wantsValue ? (/^```(?:json)?\r?\n(.*)```$/s.exec(text.trim())?.[1] ?? text) : text, files };
}

/** Chunks cannot be told from parts once they are stored, so text that may be chunks has nothing put between. Nor has a file. */
function contentOf(
  { name, parts }: Pick<Artifact, "name" | "parts">,
  mayBeChunks: boolean,
): Result & { values: string[] } {
  const content = { text: "", values: [] as string[], files: [] as ReturnedFile[] };
  let lastText = "";
  let open: { part: Part; chunks: Uint8Array[] } | undefined;
  for (const part of parts) {
    const { content: given, filename } = part;
    const isSameFile = open?.part.content?.$case === given?.$case && [open?.part.filename, ""].includes(filename);
    // Two pictures without names are two files, and a further chunk does not repeat its type.
    const continues = isSameFile && (filename !== "" || part.mediaType === "" || open?.part.filename !== "");
    if (!continues) open = undefined;
    if (given?.$case === "data") content.values.push(JSON.stringify(given.value));
    else if (given?.$case === "url") content.files.push({ name: nameOf(part, name), source: { url: given.value } });
    else if (given?.$case === "text" && !filename && !open) {
      const wouldRunOn = !mayBeChunks && /^\S\S$/.test(lastText.slice(-1) + given.value.slice(0, 1));
      content.text += (wouldRunOn ? "\n" : "") + given.value;
      lastText = given.value || lastText;
    } else if (given) {
      if (!open) {
        open = { part, chunks: [] };
        content.files.push({ name: nameOf(part, name), source: { chunks: open.chunks } });
      }
      open.chunks.push(Buffer.from(given.value));
    }
  }
  // A data part has only doubles, so an agent may send a value as text too, which keeps long numbers exact.
  const isSaidTwice = content.values.length === 1 && content.values[0] === asDoubles(content.text);
  return isSaidTwice ? { ...content, text: "", values: [content.text] } : content;
}

function asDoubles(text: string): string | undefined {
  try {
    return JSON.stringify(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function nameOf({ filename, mediaType, content }: Part, artifact: string): string {
  if (filename) return filename;
  const url = content?.$case === "url" && /^https?:/i.test(content.value) ? URL.parse(content.value) : undefined;
  const last = posix.basename(url?.pathname ?? "");
  const name = posix.extname(last) ? last : artifact || last || "file";
  const suffix = !posix.extname(name) && extension(mediaType);
  return suffix ? `${name}.${suffix}` : name;
}

export interface Place {
  /** The files that the agent was sent, which are the only ones that it may replace. */
  sent: ReadonlySet<string>;
  kindAt(path: string): "file" | "folder" | "link" | undefined;
  /** Where new files go. Empty for the workspace itself. */
  folder: string;
}

/** Gives each file a path of its own. None is hidden, leaves the workspace, or destroys what the agent never saw. */
export function pathChooser({ sent, kindAt, folder }: Place): (name: string) => string {
  const chosen = new Map<string, "file" | "folder">();
  return (name) => {
    let path = name;
    if (!sent.has(name) || chosen.has(name)) {
      const given = name.split(/[/\\]/).filter((step) => !/^\.?$/.test(step));
      // An absolute path is of the agent's own machine.
      const isRelative = !/^([/\\]|\w:)/.test(name) && !given.includes("..");
      const steps = [...(folder ? [folder] : []), ...given.slice(isRelative ? -MAX_FOLDERS - 1 : -1)];
      path = (given.length > 0 ? steps : [...steps, "file"]).reduce((above, step, at, all) => {
        const kind = at < all.length - 1 ? "folder" : "file";
        for (let number = 1; ; number++) {
          const next = posix.join(above, plainName(step, number));
          const found = chosen.get(next) ?? kindAt(next);
          if (found && !(found === "folder" && kind === "folder")) continue;
          chosen.set(next, kind);
          return next;
        }
      }, "");
    }
    chosen.set(path, "file");
    return path;
  };
}

function plainName(given: string, number: number): string {
  const plain = headOf(given, 1_000)
    .toWellFormed()
    .replace(/[\p{Cc}\p{Cf}<>:"|?*]/gu, "_")
    .trim()
    .replace(/^[.~-]|\.$/g, "_");
  const suffix = posix.extname(plain).length <= MAX_EXTENSION ? posix.extname(plain) : "";
  const stem = headOf(plain.slice(0, plain.length - suffix.length), MAX_STEM) || "file";
  return `${stem}${number > 1 ? `-${number}` : ""}${suffix}`;
}
