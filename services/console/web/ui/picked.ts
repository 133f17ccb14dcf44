// What a browser gives of a drop and of its file dialog, in one form. Nothing is listed or opened until it is asked for.
import type { Entry, FolderEntry } from "../state/sift.ts";

const NUMBER = / \(\d+\)(?!.* \(\d+\))/s;

const fileEntry = (file: File): Entry => ({ name: file.name, open: async () => file });

/** Call it during the event. */
export async function droppedEntries(items: DataTransferItem[]): Promise<Entry[]> {
  const dropped = items.map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  // What an application made has no entry.
  const entries = dropped.flatMap(({ entry, file }) => (entry ? entryOf(entry) : file ? fileEntry(file) : []));
  // Chromium numbers namesakes without a word, and only the drop's root lists their true names.
  const root = entries.some(({ name }) => NUMBER.test(name)) && dropped[0]?.entry?.filesystem.root;
  const names = new Set(root ? (await listOf(root).catch(() => [])).map(({ name }) => name) : []);
  return entries.map((entry) => {
    const plain = entry.name.replace(NUMBER, "");
    return names.has(plain) && !names.has(entry.name) ? { ...entry, name: plain } : entry;
  });
}

function entryOf(entry: FileSystemEntry): Entry {
  const { name } = entry;
  if (entry.isDirectory) return { name, list: () => listOf(entry as FileSystemDirectoryEntry) };
  return { name, open: () => new Promise((...ends) => (entry as FileSystemFileEntry).file(...ends)) };
}

async function listOf(folder: FileSystemDirectoryEntry): Promise<Entry[]> {
  const [reader, found] = [folder.createReader(), [] as Entry[]];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (batch.length === 0) return found;
    for (const entry of batch) found.push(entryOf(entry));
  }
}

/** The dialog gives a folder as all the files below it. `depth` is how many folders lie above these entries. */
export function chosenEntries(files: File[], depth = 0): Entry[] {
  // Chromium turns a backslash into a slash in the path, though not in the name.
  const folderOf = ({ name, webkitRelativePath }: File): string =>
    webkitRelativePath.slice(0, -name.length).split("/")[depth] ?? "";
  const folder = (name: string, inside: File[]): FolderEntry => ({
    name,
    list: async () => chosenEntries(inside, depth + 1),
  });
  return [...Map.groupBy(files, folderOf)].flatMap(([name, group]) =>
    name ? folder(name, group) : group.map(fileEntry),
  );
}
