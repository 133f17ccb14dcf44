import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { visible } from "../state/format.ts";
import { useLoad } from "../ui/hooks.ts";
import { Awaiting, Empty } from "../ui/parts.tsx";
import { Picture } from "./picture.tsx";
import { FilesRevision, readFile, type TaskFile } from "./read-file.ts";
import { Reader, ReaderBar } from "./reader.tsx";
import { formatOf } from "./text.ts";

/** A task's file, filling its place. It is read again when `revision` changes. */
export function FileReader({ taskId, path, revision }: { taskId: string; path: string; revision: string }): VNode {
  const format = formatOf(path);
  const content = { file: path };
  const loaded = useLoad<TaskFile>(
    (signal, last) => readFile(taskId, path, signal, last),
    `${taskId} ${path}`,
    revision,
  );
  const file = loaded.value;
  const { blob, text, isWhole = true } = file ?? {};
  const isBinary = useMemo(() => text?.includes("\0"), [text]);
  const title = <code>{visible(path)}</code>;
  const picture =
    file && (format === "picture" || format === "svg") ? (
      <div class="framed">
        <Picture
          file={file}
          alt={visible(path)}
          otherwise={(why) => <Empty title="This picture cannot be shown">{why}</Empty>}
        />
      </div>
    ) : undefined;

  if (text && !isBinary) {
    return (
      <FilesRevision.Provider value={revision}>
        {text.slice(0, -1).includes("\ufffd") && (
          <p class="notice warn">
            Each � stands for what could not be read as UTF-8: the file may have another encoding, such as Windows-1252.
            The download is unchanged.
          </p>
        )}
        <Reader text={text} name={path} title={title} stored={{ taskId, content, isWhole }} fills>
          {picture}
        </Reader>
      </FilesRevision.Provider>
    );
  }
  return (
    <div class="reader fills">
      <ReaderBar title={title} name={path} from={{ taskId, content }} />
      {!blob ? (
        <Awaiting loaded={loaded} what="the file" />
      ) : blob.size === 0 ? (
        <Empty title="This file is empty" />
      ) : (
        (picture ?? (
          <Empty title="This file cannot be shown as text">It is binary, or its encoding is not UTF-8.</Empty>
        ))
      )}
    </div>
  );
}
