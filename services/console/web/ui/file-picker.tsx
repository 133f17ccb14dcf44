import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Chosen, describeStayed, withAdded } from "../state/attachments.ts";
import { byteSize, counted, visible } from "../state/format.ts";
import type { Entry, LeaveOut } from "../state/sift.ts";
import { Button } from "./button.tsx";
import { useLoad } from "./hooks.ts";
import { Problem } from "./parts.tsx";
import { chosenEntries, droppedEntries } from "./picked.ts";

interface Props {
  files: Chosen[];
  onChange(files: Chosen[]): void;
  /** In place of the rule that what git ignores stays. Where it is given, only the files' text matters. */
  leaveOut?: LeaveOut;
  /** Whether an empty folder means anything where they go. */
  keepsFolders?: boolean;
}

/** Files and folders, chosen or dropped, each with what will not arrive of it. */
export function FilePicker({ files, onChange, leaveOut, keepsFolders = !leaveOut }: Props): VNode {
  const [isOver, setOver] = useState(false);
  const [problem, setProblem] = useState("");
  const folders = files.filter(({ isFolder }) => isFolder);
  const limits = [
    "A file that you add by itself is always sent. Links in a folder are not, since a browser hides them.",
    !leaveOut && "It hides permissions too: only scripts, programs and what git marks so become executable.",
    keepsFolders &&
      folders.some(({ wasDropped }) => !wasDropped) &&
      "Empty folders come along only if you drop the folder.",
  ];

  function add(entries: Entry[], wasDropped: boolean): void {
    setProblem(entries.length > 0 ? "" : "Nothing was added: the browser found no file there.");
    onChange(withAdded(files, entries, wasDropped, leaveOut));
  }

  function choose({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    add(chosenEntries([...(input.files ?? [])]), false);
    input.value = "";
  }

  async function drag(event: DragEvent): Promise<void> {
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop") add(await droppedEntries([...(event.dataTransfer?.items ?? [])]), true);
  }

  function remove(chosen: Chosen): void {
    chosen.reading.abort();
    onChange(files.filter((other) => other !== chosen));
  }

  return (
    <fieldset
      class={`drop ${isOver ? "over" : ""}`}
      aria-label="Files"
      onDragOver={drag}
      onDragLeave={drag}
      onDrop={drag}
    >
      <div class="chips">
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
        <span class="muted">or drop them here</span>
      </div>
      {files.length > 0 && (
        <ul aria-live="polite">
          {files.map((chosen) => (
            <Picked key={chosen.name} chosen={chosen} keepsFolders={keepsFolders} onRemove={() => remove(chosen)} />
          ))}
        </ul>
      )}
      {folders.length > 0 && <small>{limits.filter(Boolean).join(" ")}</small>}
      <Problem error={problem} />
    </fieldset>
  );
}

function Picked({
  chosen,
  keepsFolders,
  onRemove,
}: {
  chosen: Chosen;
  keepsFolders: boolean;
  onRemove(): void;
}): VNode {
  const { name, givenName, isFolder } = chosen;
  const { value: content, error } = useLoad(() => chosen.content, "", chosen);
  const shown = visible(isFolder ? `${name}/` : name);
  const facts = content && [
    isFolder && counted(content.files.length, "file"),
    keepsFolders && content.emptyFolders.length > 0 && counted(content.emptyFolders.length, "empty folder"),
    byteSize(content.files.reduce((sum, { file }) => sum + file.size, 0)),
  ];
  const stayed = content && describeStayed(name, content);
  return (
    <li>
      <div>
        <code>{shown}</code>
        <span class="muted">{facts ? facts.filter(Boolean).join(", ") : !error && "Reading…"}</span>
        <Button kind="quiet" label={`Remove ${shown}`} onClick={onRemove}>
          ✕
        </Button>
      </div>
      {name !== givenName && <p class="notice warn">Renamed, since another has the name {visible(givenName)}.</p>}
      {stayed && <p class="muted">{visible(stayed)}</p>}
      <Problem error={error} />
    </li>
  );
}
