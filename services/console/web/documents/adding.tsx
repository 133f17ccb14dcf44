// Files on their way in. That goes on behind a closed dialog and on other pages, and its outcome waits here.
import type { VNode } from "preact";
import { addDocument, FileRefused } from "../api/documents.ts";
import { messageOf } from "../api/errors.ts";
import { noteChange } from "../api/http.ts";
import type { Attachment } from "../state/attachments.ts";
import { counted, visible, whole, wordsOf } from "../state/format.ts";
import { Button } from "../ui/button.tsx";
import { useDraft } from "../ui/drafts.ts";

/** A browser has six connections to a host, and the page needs some for itself. */
const FILES_AT_ONCE = 3;

interface Adding {
  total: number;
  /** "added", "replaced" or "unchanged", for each file that is in. */
  changes: string[];
  refusals: string[];
  /** Until it has ended. */
  stop?: () => void;
}

const useAdding = () => useDraft<Adding | undefined>("documents/adding", undefined);

/** A file that is refused is named, and the rest go on. Any other failure would meet the next file too, and is thrown. */
export function useAdd(): { add(files: Attachment[]): Promise<string>; isAdding: boolean } {
  const [adding, report] = useAdding();

  async function add(files: Attachment[]): Promise<string> {
    const stop = new AbortController();
    const state: Adding = { total: files.length, changes: [], refusals: [] };
    const tell = (): void =>
      report({ ...state, stop: () => stop.abort(new Error("Stopped. What has arrived stays.")) });
    const waiting = files.values();
    async function work(): Promise<void> {
      for (const { path, file } of waiting) {
        try {
          state.changes.push(wordsOf((await addDocument(path, file, stop.signal)).change, "DOCUMENT_CHANGE_"));
        } catch (error) {
          if (!(error instanceof FileRefused)) return stop.abort(error);
          state.refusals.push(messageOf(error));
        }
        tell();
      }
    }
    tell();
    await Promise.all(Array.from({ length: FILES_AT_ONCE }, work));
    report(state);
    noteChange();
    stop.signal.throwIfAborted();
    return summaryOf(state);
  }
  return { add, isAdding: Boolean(adding?.stop) };
}

function summaryOf({ total, changes, refusals, stop }: Adding): string {
  const done = changes.length + refusals.length;
  if (stop) return `Adding: ${whole(done)} of ${counted(total, "file")}`;
  const facts = [
    ...[...Map.groupBy(changes, (change) => change)].map(([change, all]) => `${whole(all.length)} ${change}`).sort(),
    refusals.length > 0 && `${whole(refusals.length)} refused`,
    done < total && `${whole(total - done)} not sent`,
  ];
  return `${counted(total, "file")}: ${facts.filter(Boolean).join(", ")}`;
}

export function AddingReport(): VNode | null {
  const [adding, report] = useAdding();
  if (!adding) return null;
  const { total, changes, refusals, stop } = adding;
  return (
    <div class="card item adding">
      <div>
        <b role="status">{summaryOf(adding)}</b>
        {stop && <progress aria-label="Files added" value={changes.length + refusals.length} max={total} />}
        {refusals.length > 0 && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
          <ul class="refusals" aria-label="Refused" tabIndex={0}>
            {refusals.map((text) => (
              <li key={text} class="notice bad">
                {visible(text)}
              </li>
            ))}
          </ul>
        )}
      </div>
      <span class="choices">
        <Button onClick={stop ?? (() => report(undefined))}>{stop ? "Stop" : "Dismiss"}</Button>
      </span>
    </div>
  );
}
