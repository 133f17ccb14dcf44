import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Attachment } from "../api/upload.ts";
import { type Chosen, describeStayed, sift, topOf } from "../state/attachments.ts";
import { byteSize, counted } from "../state/format.ts";
import { Button } from "./button.tsx";
import { useAction } from "./hooks.ts";
import { Problem } from "./parts.tsx";

async function attachmentsIn(entry: FileSystemEntry): Promise<Attachment[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Attachment[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.map(attachmentsIn))));
  }
}

/** Files and folders, chosen or dropped. A later one takes the place of an earlier one with its name. */
export function FilePicker({ files, onChange }: { files: Chosen[]; onChange(files: Chosen[]): void }): VNode {
  const [isOver, setOver] = useState(false);
  const action = useAction();
  const stayed = describeStayed(files);

  async function add(added: Attachment[]): Promise<void> {
    const replaced = new Set(added.map(topOf));
    onChange([...files.filter((file) => !replaced.has(topOf(file))), ...(await sift(added))]);
  }

  function choose({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    const chosen = [...(input.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
    void action.run(() => add(chosen));
    input.value = "";
  }

  function drag(event: DragEvent): void {
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type !== "drop") return;
    const entries = [...(event.dataTransfer?.items ?? [])].flatMap((item) => item.webkitGetAsEntry() ?? []);
    void action.run(async () => add((await Promise.all(entries.map(attachmentsIn))).flat()));
  }

  return (
    <fieldset
      class={`drop ${isOver ? "over" : ""}`}
      aria-label="Files"
      onDragOver={drag}
      onDragLeave={drag}
      onDrop={drag}
    >
      {[
        ...Map.groupBy(
          files.filter(({ stays }) => !stays),
          topOf,
        ),
      ].map(([name, group]) => (
        <span key={name} class="chip">
          <code>{name}</code>
          <span class="muted">
            {name.endsWith("/") && `${counted(group.length, "file")}, `}
            {byteSize(group.reduce((sum, { file }) => sum + file.size, 0))}
          </span>
          <Button
            kind="quiet"
            label={`Remove ${name}`}
            onClick={() => onChange(files.filter((f) => topOf(f) !== name))}
          >
            ✕
          </Button>
        </span>
      ))}
      <label class="button">
        Add files
        <input type="file" class="unseen" multiple onChange={choose} />
      </label>
      <label class="button">
        Add a folder
        <input
          type="file"
          class="unseen"
          ref={(input) => void input?.toggleAttribute("webkitdirectory", true)}
          onChange={choose}
        />
      </label>
      {files.length === 0 && <span class="muted">or drop them here</span>}
      {stayed && <span class="muted">{stayed}</span>}
      <Problem error={action.error} />
    </fieldset>
  );
}
