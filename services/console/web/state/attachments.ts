// The files and folders that a person has picked, and what is said of them.
import { pathIn } from "@cuebus/checkout/rules";
import { inSession } from "../api/session.ts";
import { type Content, cannotRead, type Entry, type LeaveOut, sift, someAtOnce } from "./sift.ts";

const NAMED = 5;

/** One file or folder. It is there as soon as it is picked, so a form that is sent at once waits for it to be read. */
export interface Chosen {
  /** What it is sent as. No two have the same. */
  name: string;
  givenName: string;
  isFolder: boolean;
  /** A folder that comes by the browser's dialog lacks its empty folders. */
  wasDropped: boolean;
  content: Promise<Content>;
  reading: AbortController;
}

export type Attachment = Content["files"][number];

export function withAdded(earlier: Chosen[], entries: Entry[], wasDropped: boolean, leaveOut?: LeaveOut): Chosen[] {
  const taken = new Set(earlier.map(({ name }) => name));
  const added = entries.map((entry) => {
    const isFolder = "list" in entry;
    const [, stem, ending = ""] = (isFolder ? /^(.*)$/s : /^(.+?)((?:\.tar)?\.[^.]+)?$/s).exec(entry.name) ?? [];
    let { name } = entry;
    for (let count = 2; taken.has(name); count++) name = `${stem} (${count})${ending}`;
    taken.add(name);
    const reading = new AbortController();
    const content = sift(entry, reading.signal, leaveOut);
    // Whoever shows or sends it learns of the failure.
    content.catch(() => reading.abort());
    return { name, givenName: entry.name, isFolder, wasDropped, content, reading };
  });
  return [...earlier, ...added];
}

/** All that goes, with the paths that it is sent under. */
export async function filesOf(chosen: Chosen[]): Promise<Attachment[]> {
  const each = chosen.map(async ({ name, content }) =>
    (await content).files.map((one) => ({ ...one, path: pathIn(name, one.path) })),
  );
  return (await inSession(Promise.all(each))).flat();
}

/** Each file with what `read` gives of it, in order. A failure names its file. */
export async function readEach<T>(files: Attachment[], read: (file: File) => Promise<T>): Promise<[Attachment, T][]> {
  const results: [Attachment, T][] = [];
  await inSession(
    someAtOnce(files.entries(), async ([at, one]) => {
      results[at] = [one, await read(one.file).catch(() => Promise.reject(cannotRead(one.path)))];
    }),
  );
  return results;
}

/** Empty if nothing stays. */
export function describeStayed(name: string, { stayed }: Content): string {
  const groups = [...Map.groupBy(stayed, ({ reason }) => reason)]
    .sort(([one], [other]) => Number(other === "secret") - Number(one === "secret"))
    .map(([reason, all]) => {
      const paths = all.slice(0, NAMED).map(({ path }) => pathIn(name, path));
      return `${paths.join(", ")}${all.length > NAMED ? ` and ${all.length - NAMED} more` : ""} (${reason})`;
    });
  return groups.length > 0 ? `Not sent: ${groups.join("; ")}.` : "";
}
