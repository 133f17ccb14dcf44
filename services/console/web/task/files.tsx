import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { type Content, readContent, readPages, rpc } from "../api/http.ts";
import type { FileInfo } from "../api/json.ts";
import { classifyPatch } from "../state/differences.ts";
import { byteSize, visible, wordsOf } from "../state/format.ts";
import { Button } from "../ui/button.tsx";
import { useAction, useLoad } from "../ui/hooks.ts";
import { moveAmongLinks } from "../ui/keys.ts";
import { download, MAX_SHOWN_BYTES } from "../ui/long-text.tsx";
import { Awaiting, Empty, Problem } from "../ui/parts.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";

const FOLDERS = { "": "Workspace", "../notes": "Notes", "../context": "Context" };
const MAX_LISTED_PAGES = 20;
const MAX_IMAGE_BYTES = 20_000_000;
const MAX_PATCH_BYTES = 2_000_000;
/** Not SVG, which can hold scripts. */
const IMAGE = /\.(png|jpe?g|gif|webp)$/i;

interface Props {
  taskId: string;
  revision: string;
}

export function FilesView(props: Props & { chosen: string | undefined; href(path: string): string }): VNode {
  const { taskId, revision, chosen, href } = props;
  const [folder, setFolder] = useState(Object.keys(FOLDERS).findLast((path) => chosen?.startsWith(path)) ?? "");
  const [filter, setFilter] = useState("");
  const loaded = useLoad(
    async (signal) => {
      const pages = await readPages(
        (pageToken) =>
          rpc("TaskService", "listFiles", { taskId, path: folder, pageToken, pageSize: 1_000 }, { signal }),
        ({ length }) => length === MAX_LISTED_PAGES,
      );
      const files = pages.flatMap((page) => page.files ?? []).filter(({ kind }) => kind !== "FILE_KIND_FOLDER");
      return { files, isWhole: !pages.at(-1)?.nextPageToken };
    },
    folder,
    revision,
  );
  const all = loaded.value?.files;
  const files = useMemo(
    () => all?.filter(({ path = "" }) => path.toLowerCase().includes(filter.toLowerCase())) ?? [],
    [all, filter],
  );

  function draw(index: number): VNode {
    const { path = "", sizeBytes, change } = files[index] ?? {};
    const how = change === "FILE_CHANGE_UNCHANGED" ? "" : wordsOf(change, "FILE_CHANGE_");
    return (
      <a class="file" href={href(path)} aria-current={path === chosen} title={path}>
        <code>{visible(path.slice(folder ? folder.length + 1 : 0))}</code>
        {how && !folder && <span class={`tag ${how}`}>{how}</span>}
        <small>{how !== "deleted" && byteSize(sizeBytes)}</small>
      </a>
    );
  }

  return (
    <div class="files">
      <nav aria-label="Files" onKeyDown={(event) => event.target instanceof HTMLAnchorElement && moveAmongLinks(event)}>
        <div class="bar">
          <select aria-label="Folder" value={folder} onChange={(event) => setFolder(event.currentTarget.value)}>
            {Object.entries(FOLDERS).map(([path, name]) => (
              <option key={path} value={path}>
                {name}
              </option>
            ))}
          </select>
          <input
            type="search"
            aria-label="Filter files"
            placeholder="Filter"
            onInput={(event) => setFilter(event.currentTarget.value)}
          />
        </div>
        {!all && <Awaiting loaded={loaded} what="the files" />}
        {all && files.length === 0 && <Empty title={filter ? "No file matches" : "No files"} />}
        {files.length > 0 && <VirtualList label="File list" count={files.length} estimatePx={30} row={draw} />}
        {loaded.value?.isWhole === false && (
          <p class="notice warn">
            Only the first are listed. <code>cuebus files</code> has them all.
          </p>
        )}
      </nav>
      {chosen ? (
        <Preview key={chosen} {...props} path={chosen} info={all?.find(({ path }) => path === chosen)} />
      ) : (
        <p class="empty">{files.length > 0 && "Choose a file to read or download it."}</p>
      )}
    </div>
  );
}

function DownloadBar({
  taskId,
  content,
  name,
  label,
}: {
  taskId: string;
  content: Content;
  name: string;
  label: VNode;
}): VNode {
  const action = useAction();
  return (
    <>
      <div class="bar">
        {label}
        <Button onClick={() => action.run(() => download(taskId, content, name))}>
          {action.busy ? "Downloading…" : "Download"}
        </Button>
      </div>
      <Problem error={action.error} />
    </>
  );
}

function Preview({ path, info, ...props }: Props & { path: string; info: FileInfo | undefined }): VNode {
  if (info?.change === "FILE_CHANGE_DELETED") return <Empty title="The task deleted this file" />;
  if (info?.kind === "FILE_KIND_LINK") {
    return (
      <Empty title="A link to">
        <code>{visible(info.linkTarget ?? "")}</code>
      </Empty>
    );
  }
  return (
    <section class="preview" aria-label="File">
      <DownloadBar
        taskId={props.taskId}
        content={{ file: path }}
        name={path.replace(/.*\//s, "")}
        label={<code>{visible(path)}</code>}
      />
      <FileContent {...props} path={path} />
    </section>
  );
}

function FileContent({ taskId, path, revision }: Props & { path: string }): VNode {
  const loaded = useLoad(
    async (signal) => {
      const maxBytes = IMAGE.test(path) ? MAX_IMAGE_BYTES : MAX_SHOWN_BYTES;
      const { blob, isWhole } = await readContent(taskId, { file: path }, { signal, maxBytes });
      if (IMAGE.test(path)) return { image: isWhole ? URL.createObjectURL(blob) : undefined };
      const text = await blob.text();
      return text.includes("\0") ? {} : { text, isWhole };
    },
    "",
    revision,
  );
  const { image, text, isWhole } = loaded.value ?? {};
  useEffect(() => () => image && URL.revokeObjectURL(image), [image]);
  const lines = useMemo(
    () =>
      text
        ?.replace(/\r?\n$/, "")
        .split(/\r?\n/)
        .map((text) => ({ text, kind: "numbered" })),
    [text],
  );
  if (!loaded.value) return <Awaiting loaded={loaded} what="the file" />;
  if (image) return <img src={image} alt={path} />;
  if (!lines) return <Empty title="This file cannot be shown as text" />;
  return text ? <Lines label="Content" lines={lines} isWhole={isWhole} /> : <Empty title="This file is empty" />;
}

export function ChangesView({ taskId, revision }: Props): VNode {
  const loaded = useLoad(
    async (signal) => {
      const { blob, isWhole } = await readContent(taskId, { diff: "" }, { signal, maxBytes: MAX_PATCH_BYTES });
      return { lines: classifyPatch(await blob.text()), isWhole };
    },
    "",
    revision,
  );
  if (!loaded.value) return <Awaiting loaded={loaded} what="the changes" />;
  const { lines, isWhole } = loaded.value;
  if (lines.length === 0) return <Empty title="No file has changed" />;
  const count = (wanted: string): number => lines.filter(({ kind }) => kind === wanted).length;
  const label = (
    <span class="muted">
      {count("header")} changed{isWhole ? "" : " in this part"} <span class="tag added">+{count("added")}</span>{" "}
      <span class="tag deleted">−{count("removed")}</span>
    </span>
  );
  return (
    <section class="preview" aria-label="Changes">
      <DownloadBar taskId={taskId} content={{ diff: "" }} name={`${taskId}.patch`} label={label} />
      <Lines label="Patch" lines={lines} isWhole={isWhole} />
    </section>
  );
}

function Lines({
  label,
  lines,
  isWhole,
}: {
  label: string;
  lines: { kind: string; text: string }[];
  isWhole?: boolean;
}): VNode {
  const draw = (index: number): VNode => (
    <pre class={`line ${lines[index]?.kind}`} data-line={index + 1}>
      {visible(lines[index]?.text ?? "")}
    </pre>
  );
  return (
    <>
      <VirtualList label={label} count={lines.length} estimatePx={19} row={draw} />
      {!isWhole && <p class="notice warn">This is only the start. The download has all of it.</p>}
    </>
  );
}
