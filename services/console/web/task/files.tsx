import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { readContent, readPages, rpc } from "../api/http.ts";
import type { FileInfo } from "../api/json.ts";
import { CopyButton } from "../reading/copy.tsx";
import { FileReader } from "../reading/file.tsx";
import { ReaderBar } from "../reading/reader.tsx";
import { classifyPatch } from "../state/differences.ts";
import { byteSize, visible, wordsOf } from "../state/format.ts";
import type { Query, Route } from "../state/route.ts";
import { AddressInput } from "../ui/address-input.tsx";
import { useLoad } from "../ui/hooks.ts";
import { moveAmongLinks } from "../ui/keys.ts";
import { inRuns } from "../ui/long-text.tsx";
import { Awaiting, Empty } from "../ui/parts.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";

const FOLDERS = { "": "Workspace", "../notes": "Notes", "../context": "Context" };
const MAX_LISTED_PAGES = 20;
const MAX_PATCH_BYTES = 2_000_000;

interface Props {
  taskId: string;
  revision: string;
}

/** Takes what this view keeps in the address out of it. */
export const NO_FILES = { file: undefined, folder: undefined, filter: undefined };

export function FilesView(props: Props & { query: Route["query"]; href(changes: Query): string }): VNode {
  const { taskId, revision, query, href } = props;
  const { file: chosen, filter = "" } = query;
  const folder = Object.keys(FOLDERS).findLast((path) => (chosen ?? query.folder)?.startsWith(path)) ?? "";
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
  // A link in a text may lead to a folder.
  const isFolder = all?.some(({ path }) => path?.startsWith(`${chosen}/`));
  useEffect(() => {
    if (isFolder) location.replace(href({ file: undefined, folder, filter: `${chosen}/` }));
  }, [isFolder, chosen]);

  function draw(index: number): VNode {
    const { path = "", sizeBytes, change } = files[index] ?? {};
    const how = change === "FILE_CHANGE_UNCHANGED" ? "" : wordsOf(change, "FILE_CHANGE_");
    return (
      <a class="file" href={href({ file: path })} aria-current={path === chosen} title={visible(path)}>
        <code>
          <bdi>{visible(path.slice(folder ? folder.length + 1 : 0))}</bdi>
        </code>
        {how && !folder && <span class={`tag ${how}`}>{how}</span>}
        <small>{how !== "deleted" && byteSize(sizeBytes)}</small>
      </a>
    );
  }

  return (
    <div class="files">
      <nav aria-label="Files" onKeyDown={(event) => event.target instanceof HTMLAnchorElement && moveAmongLinks(event)}>
        <div class="bar">
          <select
            aria-label="Folder"
            value={folder}
            onChange={(event) => location.replace(href({ ...NO_FILES, folder: event.currentTarget.value }))}
          >
            {Object.entries(FOLDERS).map(([path, name]) => (
              <option key={path} value={path}>
                {name}
              </option>
            ))}
          </select>
          <AddressInput
            type="search"
            aria-label="Filter files"
            placeholder="Filter"
            value={filter}
            hrefFor={(filter) => href({ filter })}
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
        <Preview
          key={chosen}
          taskId={taskId}
          revision={revision}
          path={chosen}
          info={all?.find(({ path }) => path === chosen)}
        />
      ) : (
        <p class="empty">{files.length > 0 && "Choose a file to read or download it."}</p>
      )}
    </div>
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
      <FileReader {...props} path={path} />
    </section>
  );
}

export function ChangesView({ taskId, revision }: Props): VNode {
  const content = { diff: "" };
  const loaded = useLoad(
    async (signal) => {
      const { blob, isWhole } = await readContent(taskId, content, { signal, maxBytes: MAX_PATCH_BYTES });
      const text = await blob.text();
      return { text, lines: classifyPatch(text), isWhole };
    },
    taskId,
    revision,
  );
  if (!loaded.value) return <Awaiting loaded={loaded} what="the changes" />;
  const { text, lines, isWhole } = loaded.value;
  if (lines.length === 0) return <Empty title="No file has changed" />;
  const count = (wanted: string): number => lines.filter(({ kind }) => kind === wanted).length;
  const title = (
    <span class="muted">
      {count("header")} changed{isWhole ? "" : " in this part"} <span class="tag added">+{count("added")}</span>{" "}
      <span class="tag deleted">−{count("removed")}</span>
    </span>
  );
  const draw = (index: number): VNode => (
    <pre class={`line ${lines[index]?.kind}`}>{inRuns(visible(lines[index]?.text ?? ""))}</pre>
  );
  return (
    <section class="preview changes" aria-label="Changes">
      <div class="reader fills">
        <ReaderBar title={title} name={`${taskId}.patch`} from={{ taskId, content }}>
          {isWhole && <CopyButton text={text} />}
        </ReaderBar>
        <VirtualList label="Patch" count={lines.length} estimatePx={19} row={draw} />
        {!isWhole && <p class="notice warn">This is only the start. The download has all of it.</p>}
      </div>
    </section>
  );
}
