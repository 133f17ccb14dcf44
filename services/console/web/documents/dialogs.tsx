import { causeToLeave, endingOf, formatOfEnding, isPassedOver, isUnreadDocument } from "@cuebus/documents/formats";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { addDocument } from "../api/documents.ts";
import { unlessGone } from "../api/errors.ts";
import { noteChange, persist, readPages, rpc, stream } from "../api/http.ts";
import type { KnowledgeDocument } from "../api/json.ts";
import { inSession } from "../api/session.ts";
import { type Chosen, filesOf } from "../state/attachments.ts";
import { counted, visible, whole } from "../state/format.ts";
import type { LeaveOut } from "../state/sift.ts";
import { announce } from "../ui/announce.ts";
import { Button } from "../ui/button.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { useDraft } from "../ui/drafts.ts";
import { FilePicker } from "../ui/file-picker.tsx";
import { Discard, Field, Form, type Values } from "../ui/form.tsx";
import { useAction, useLoad } from "../ui/hooks.ts";
import { Problem } from "../ui/parts.tsx";
import { AddingReport, useAdd } from "./adding.tsx";

const NAMED = 5;

type Closable = { onClose(): void };

export async function allDocuments(nameContains: string, signal?: AbortSignal): Promise<KnowledgeDocument[]> {
  const pages = await readPages((pageToken) =>
    rpc("KnowledgeService", "listDocuments", { pageToken, pageSize: 1_000, nameContains }, { signal }),
  );
  return pages.flatMap(({ documents = [] }) => documents);
}

function namesOf(sources: (string | undefined)[]): string {
  const more = sources.length > NAMED ? ` and ${whole(sources.length - NAMED)} more` : "";
  return visible(sources.slice(0, NAMED).join(", ")) + more;
}

/** As `cuebus knowledge add` reads a folder. */
const leaveOut: LeaveOut = (path, isIgnored) => {
  if (path.split("/").some(isPassedOver)) return "hidden";
  if (path.endsWith("/") || !causeToLeave(path, isIgnored)) return undefined;
  if (isUnreadDocument(endingOf(path))) return "a format that is not read: save it as PDF, DOCX or XLSX";
  return formatOfEnding(endingOf(path)) ? "minified or ignored code" : "no document";
};

export function AddDialog({ onClose }: Closable): VNode {
  const [chosen, setChosen] = useDraft<Chosen[]>("documents#files", []);
  const { add, isAdding } = useAdd();
  const stored = useLoad(async (signal) => new Set((await allDocuments("", signal)).map(({ source }) => source)), "");
  const picked = useLoad(async () => ({ chosen, files: await filesOf(chosen) }), "", chosen).value;
  const isKnown = stored.value && picked?.chosen === chosen;
  const replaced = (picked?.files ?? [])
    .map(({ path }) => path)
    .filter((path) => stored.value?.has(path.normalize("NFC")) || stored.value?.has(path.normalize("NFD")));

  async function send(): Promise<string> {
    const files = await inSession(filesOf(chosen));
    if (files.length === 0) throw new Error("There is no document to add. Choose files, or a folder that holds some.");
    return add(files);
  }
  return (
    <Dialog title="Add documents" onClose={onClose}>
      <Form
        action={useAction()}
        draft="documents"
        onSubmit={send}
        onDone={onClose}
        onDoneUnseen={(summary) => announce(`Documents · ${summary}.`)}
        class="stack"
      >
        <p class="muted">
          PDF, Word, Excel, PowerPoint, HTML, CSV, Markdown, text and source code, of up to 100 MiB each. Every user's
          tasks can search them.
        </p>
        {isAdding ? <AddingReport /> : <FilePicker files={chosen} onChange={setChosen} leaveOut={leaveOut} />}
        {!isAdding && replaced.length > 0 && (
          <p class="notice warn">
            This replaces {counted(replaced.length, "document")} of the same name: {namesOf(replaced)}.
          </p>
        )}
        <Problem error={stored.error} />
        <footer>
          {!isAdding && <Discard />}
          <Button kind="primary" disabled={!isKnown} decides={replaced.length > 0 && replaced.join()}>
            {isAdding ? "Adding…" : "Add"}
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}

export function ReplaceDialog({ document, onClose }: Closable & { document: KnowledgeDocument }): VNode {
  const { id, source = "" } = document;
  const [chosen, setChosen] = useDraft<Chosen[]>(`document/${id}#files`, []);
  const action = useAction();

  async function replace(): Promise<void> {
    const [first, second] = await inSession(filesOf(chosen));
    if (!first || second) throw new Error("Choose one file.");
    // The stored name says how the bytes are read.
    const [was, is] = [source, first.path].map((name) => formatOfEnding(endingOf(name)));
    if (was && is && was !== is) throw new Error(`${first.path} has another format. Add it, and remove this one.`);
    await addDocument(source, first.file).finally(noteChange);
  }
  return (
    <Dialog title="Replace a document" onClose={onClose}>
      <Form action={action} draft={`document/${id}`} onSubmit={replace} onDone={onClose} class="stack">
        <p>
          The file takes the place and the name of <code>{visible(source)}</code>. If it cannot be read, the old text
          stays.
        </p>
        <FilePicker files={chosen} onChange={setChosen} leaveOut={leaveOut} />
        <footer>
          <Button kind="primary">{action.busy ? "Replacing…" : "Replace it"}</Button>
        </footer>
      </Form>
    </Dialog>
  );
}

/** It removes the documents that it names, and none that came since. */
export function RemoveDialog({ documents, onClose }: Closable & { documents: KnowledgeDocument[] }): VNode {
  const [done, setDone] = useState(0);
  const isOne = documents.length === 1;

  async function remove(): Promise<void> {
    for (const [at, { id: documentId }] of documents.entries()) {
      await persist(() => rpc("KnowledgeService", "removeDocument", { documentId })).catch(unlessGone);
      setDone(at + 1);
    }
    noteChange();
  }
  return (
    <Confirm
      title={isOne ? "Remove this document?" : `Remove ${counted(documents.length, "document")}?`}
      verb={isOne ? "Remove it" : "Remove them"}
      act={remove}
      onClose={onClose}
    >
      Searches will no longer find <code>{namesOf(documents.map(({ source }) => source))}</code>. Passages that tasks
      have read stay in their history.
      {done > 0 && !isOne && <progress aria-label="Documents removed" value={done} max={documents.length} />}
    </Confirm>
  );
}

export function ReindexDialog({ onClose }: Closable): VNode {
  const [progress, setProgress] = useDraft("documents/indexed", "");
  const action = useAction();

  async function reindex(values: Values): Promise<void> {
    const request = { rebuild: values("how") === "rebuild" };
    setProgress("Indexing…");
    for await (const reports of stream("KnowledgeService", "reindexDocuments", request, new AbortController().signal)) {
      for (const { doneDocuments = 0, totalDocuments = 0 } of reports.slice(-1)) {
        setProgress(`Indexed ${whole(doneDocuments)} of ${counted(totalDocuments, "document")}.`);
      }
    }
    noteChange();
  }
  function close(): void {
    if (!action.busy) setProgress("");
    onClose();
  }
  return (
    <Dialog title="Reindex the documents" onClose={close}>
      <Form action={action} draft="documents/reindex" onSubmit={reindex} class="stack">
        <p class="muted">
          The index follows the documents and the embedding model by itself. This waits until it has caught up. No
          document is lost either way.
        </p>
        <Field label="The index">
          <select name="how">
            <option value="">Bring it up to date</option>
            <option value="rebuild">Throw it away, and build it again</option>
          </select>
        </Field>
        <p role="status">{!action.error && progress}</p>
        <footer>
          <Button kind="primary">Start</Button>
        </footer>
      </Form>
    </Dialog>
  );
}
