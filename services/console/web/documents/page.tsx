import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { readPages, rpc } from "../api/http.ts";
import type { KnowledgeDocument } from "../api/json.ts";
import { byteSize, counted, visible, whole } from "../state/format.ts";
import { hrefOf, type PageProps } from "../state/route.ts";
import { AddressFilter } from "../ui/address-filter.tsx";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { useAction, useLive } from "../ui/hooks.ts";
import { Ago, Awaiting, Empty, Problem } from "../ui/parts.tsx";
import { useTitle } from "../ui/title.ts";
import { AddingReport } from "./adding.tsx";
import { AddDialog, allDocuments, ReindexDialog, RemoveDialog, ReplaceDialog } from "./dialogs.tsx";
import { Hits, SearchBox } from "./search.tsx";

const PAGE = 100;
const WORTH_FILTERING = 8;
const MAX_FILTER_CHARS = 200;

export function DocumentsPage({ query }: PageProps): VNode {
  const { q = "", name = "" } = query;
  const shown = Math.max(PAGE, Number(query.shown) || 0);
  const caller = useCaller();
  const [dialog, setDialog] = useState<VNode>();
  const gathering = useAction();
  const nameContains = name.slice(0, MAX_FILTER_CHARS).toWellFormed();
  const loaded = useLive(
    async (signal) => {
      const pageSize = Math.min(shown, 1_000);
      const pages = await readPages(
        (pageToken) => rpc("KnowledgeService", "listDocuments", { pageToken, pageSize, nameContains }, { signal }),
        ({ length }) => length * pageSize >= shown,
      );
      const { totalSize: total = 0, knowledgeUnavailable: isDown = false } = pages[0] ?? {};
      const documents = pages.flatMap((page) => page.documents ?? []).slice(0, shown);
      return { documents, total, isDown, filter: nameContains.trim() };
    },
    "",
    `${shown} ${name}`,
  );
  useTitle(q ? `${q} · Documents` : "Documents");
  if (!loaded.value) return <Awaiting loaded={loaded} what="the documents" />;

  const { documents, total, isDown, filter } = loaded.value;
  const mayChange = caller.mayChange && !caller.isBoundToUser && !isDown;
  const isSearching = q.trim() !== "" && !isDown;
  const onClose = (): void => setDialog(undefined);
  const remove = (documents: KnowledgeDocument[]): void => setDialog(<RemoveDialog {...{ documents, onClose }} />);
  return (
    <div class="page narrow documents">
      <header class="page-head">
        <h1>Documents</h1>
        {total > 0 && <span class="muted">{whole(total)}</span>}
        {mayChange && (
          <div class="choices">
            {caller.isOperator && total > 0 && (
              <Button onClick={() => setDialog(<ReindexDialog onClose={onClose} />)}>Reindex</Button>
            )}
            <Button onClick={() => setDialog(<AddDialog onClose={onClose} />)}>Add documents</Button>
          </div>
        )}
      </header>
      {isDown ? (
        <p class="notice warn" role="status">
          The knowledge role is not running, so documents cannot be searched, added or removed, here or by tasks. Start
          it with <code>cuebus serve --roles knowledge</code>.
        </p>
      ) : (
        <SearchBox text={q} />
      )}
      <Problem error={gathering.error || loaded.error} />
      {!isSearching && dialog?.type !== AddDialog && <AddingReport />}
      {isSearching ? (
        <Hits
          text={q}
          wantsAll={Boolean(query.shown)}
          revision={[total, ...documents.map(({ sha256 }) => sha256)].join()}
        />
      ) : (
        <>
          {(name || filter || total > WORTH_FILTERING) && (
            <div class="toolbar">
              <AddressFilter label="Filter by name" name="name" value={name} maxLength={MAX_FILTER_CHARS} />
              {mayChange && filter && total > 1 && (
                <Button onClick={() => gathering.run(() => allDocuments(filter).then(remove))}>
                  Remove these {whole(total)}
                </Button>
              )}
            </div>
          )}
          <div class="card">
            {documents.map((document) => (
              <Stored key={document.id} document={document}>
                {mayChange && (
                  <footer class="choices">
                    <Button onClick={() => setDialog(<ReplaceDialog {...{ document, onClose }} />)}>Replace</Button>
                    <Button onClick={() => remove([document])}>Remove</Button>
                  </footer>
                )}
              </Stored>
            ))}
            {total === 0 && filter && <Empty title="No document has these words in its name" />}
            {total === 0 && !filter && (
              <Empty title="No documents yet">
                <p>
                  Tasks search what is added here, or with <code>cuebus knowledge add</code>, and cite it by page or
                  heading.
                </p>
              </Empty>
            )}
          </div>
          {documents.length < total && (
            <Button onClick={() => location.replace(hrefOf("/documents", { name, shown: shown + PAGE }))}>
              Show {counted(Math.min(PAGE, total - documents.length), "more document")}
            </Button>
          )}
        </>
      )}
      {dialog}
    </div>
  );
}

function Stored({ document, children }: { document: KnowledgeDocument; children: VNode | false }): VNode {
  const { source = "", title, sizeBytes, passageCount = 0, embeddingModel, notice, updateTime } = document;
  const facts = [
    byteSize(sizeBytes),
    counted(passageCount, "passage"),
    `found by words${embeddingModel ? " and meaning" : ""}`,
  ];
  return (
    <article class="item">
      <div>
        <h2>{visible(source)}</h2>
        {title && <p>{visible(title)}</p>}
        <span class="muted">
          {facts.join(" · ")} · added <Ago time={updateTime} />
        </span>
        {notice && <p class="notice warn">{visible(notice)}</p>}
      </div>
      {children}
    </article>
  );
}
