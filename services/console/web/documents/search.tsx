import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { rpc } from "../api/http.ts";
import type { Passage } from "../api/json.ts";
import { counted, visible } from "../state/format.ts";
import { hrefOf } from "../state/route.ts";
import { Button } from "../ui/button.tsx";
import { useLoad } from "../ui/hooks.ts";
import { useShortcut } from "../ui/keys.ts";
import { Awaiting, Empty, Problem } from "../ui/parts.tsx";

const [FEW, MOST] = [10, 50];

/** It asks on Enter and not at each key, since a search may cost a call to the embedding model. */
export function SearchBox({ text }: { text: string }): VNode {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => void Object.assign(input.current ?? {}, { value: text }), [text]);
  useShortcut("/", () => input.current?.focus());

  function search(event: Event): void {
    event.preventDefault();
    location.assign(hrefOf("/documents", { q: input.current?.value.trim() }));
  }
  return (
    <search>
      <form class="document-search" onSubmit={search}>
        <input
          ref={input}
          type="search"
          aria-label="Search the documents"
          placeholder="Search as an agent does"
          onInput={(event) => text && event.currentTarget.value === "" && search(event)}
        />
        <Button kind="primary">Search</Button>
      </form>
    </search>
  );
}

interface HitsProps {
  text: string;
  wantsAll: boolean;
  /** Changes when the documents do. */
  revision: string;
}

export function Hits({ text, wantsAll, revision }: HitsProps): VNode {
  const request = { query: text.toWellFormed(), limit: wantsAll ? MOST : FEW };
  const found = useLoad(
    (signal) => rpc("KnowledgeService", "searchDocuments", request, { signal }),
    text,
    `${wantsAll} ${revision}`,
  );
  const { passages = [], mode, notice } = found.value ?? {};
  return (
    <>
      <div class="toolbar">
        <span class="muted" role="status">
          {passages.length > 0 &&
            `${counted(passages.length, "passage")}, the best first, by ${mode === "SEARCH_MODE_HYBRID" ? "words and meaning" : "words"}`}
        </span>
        <a href="#/documents">All documents</a>
      </div>
      {found.value && <Problem error={found.error} />}
      {notice && <p class="notice warn">{visible(notice)}</p>}
      <div class="card">
        {!found.value && <Awaiting loaded={found} what="the passages" />}
        {passages.map((passage, at) => (
          <Hit key={at} passage={passage} text={text} />
        ))}
        {found.value && passages.length === 0 && (
          <Empty title="No passage matches">
            <p>Try words that the document itself would use.</p>
          </Empty>
        )}
      </div>
      {!wantsAll && passages.length === FEW && (
        <Button onClick={() => location.replace(hrefOf("/documents", { q: text, shown: MOST }))}>Show more</Button>
      )}
    </>
  );
}

function Hit({ passage, text }: { passage: Passage; text: string }): VNode {
  const { source = "", page, section } = passage;
  const place = [page && `${/\.p(pt|ps|ot)[xm]$/i.test(source) ? "Slide" : "Page"} ${page}`, section].filter(Boolean);
  return (
    <article class="item">
      <div>
        <h2>{visible(source)}</h2>
        {place.length > 0 && <span class="muted">{visible(place.join(" · "))}</span>}
        <p class="prose passage">{marked(visible(passage.text ?? ""), text)}</p>
      </div>
    </article>
  );
}

/** The query's words stand out where they begin a word, or anywhere in a script with no capitals and so often no spaces. */
function marked(passage: string, query: string): ComponentChildren {
  const words = (query.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).flatMap((word) => {
    if (/^\p{Lo}/u.test(word)) return word;
    return word.length > 3 || /\d|^\p{Lu}{2}/u.test(word) ? `(?<![\\p{L}\\p{N}])${word}` : [];
  });
  if (words.length === 0) return passage;
  const pieces = passage.split(new RegExp(`(${words.join("|")})`, "iu"));
  return pieces.map((piece, at) => (at % 2 === 1 ? <mark key={at}>{piece}</mark> : piece));
}
