import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { change, readPages, rpc } from "../api/http.ts";
import type { Memory } from "../api/json.ts";
import { counted, visible } from "../state/format.ts";
import { fromVisible } from "../state/unseen.ts";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { Discard, Field, Form, type Values } from "../ui/form.tsx";
import { useAction, useLive } from "../ui/hooks.ts";
import { Ago, Awaiting, Empty, Problem } from "../ui/parts.tsx";
import { useTitle } from "../ui/title.ts";

/** Of a field in a narrow window, for browsers that cannot fit one to its text. */
const LINE_CHARS = 36;

export function MemoriesPage(): VNode {
  const { mayChange } = useCaller();
  const [isAdding, setAdding] = useState(false);
  // Not the row's state, since the row goes if someone else changes that memory.
  const [edited, setEdited] = useState<Memory>();
  const loaded = useLive(async (signal) => {
    const pages = await readPages((pageToken) =>
      rpc("MemoryService", "listMemories", { pageToken, pageSize: 500 }, { signal }),
    );
    return { all: pages.flatMap((page) => page.memories ?? []), reviews: pages[0]?.unfinishedReviews ?? 0 };
  }, "");
  useTitle("Memories");
  if (!loaded.value) return <Awaiting loaded={loaded} what="the memories" />;
  const { all, reviews } = loaded.value;
  const pending = all.filter(({ state }) => state === "MEMORY_STATE_PENDING");
  const accepted = all.filter(({ state }) => state === "MEMORY_STATE_ACCEPTED").reverse();
  const replacing = Map.groupBy(
    pending.flatMap(({ replaces = [] }) => replaces),
    ({ id }) => id,
  );
  const hasRival = ({ replaces = [] }: Memory): boolean => replaces.some(({ id }) => replacing.get(id)?.[1]);
  return (
    <div class="page narrow memories">
      <header class="page-head">
        <h1>Memories</h1>
        {mayChange && <Button onClick={() => setAdding(true)}>Add a memory</Button>}
      </header>
      <Problem error={loaded.error} />
      <h2 class="label">Pending {reviews > 0 && `· ${counted(reviews, "review")} under way`}</h2>
      {pending.map((memory) => (
        <Proposal key={memory.id} memory={memory} hasRival={hasRival(memory)} />
      ))}
      {pending.length === 0 && (
        <div class="card">
          <Empty title="Nothing to review">
            <p>What a task proposes to remember waits here. No prompt holds it until you accept it.</p>
          </Empty>
        </div>
      )}
      <h2 class="label">Accepted</h2>
      <div class="card">
        {accepted.map((memory) => (
          <Accepted key={memory.id} memory={memory} onEdit={() => setEdited(memory)} />
        ))}
        {accepted.length === 0 && <Empty title="Nothing is remembered yet" />}
      </div>
      {isAdding && <AddDialog onClose={() => setAdding(false)} />}
      {edited && <EditDialog memory={edited} onClose={() => setEdited(undefined)} />}
    </div>
  );
}

export function PendingCount(): VNode | null {
  const request = { state: "MEMORY_STATE_PENDING", pageSize: 1 } as const;
  const { value } = useLive((signal) => rpc("MemoryService", "listMemories", request, { signal }), "");
  if (!value?.totalSize) return null;
  return (
    <span class="count warn" title="Pending">
      {value.totalSize}
    </span>
  );
}

/** A key that is bound to a user may be shown the tenant's memories, and changes only its own. */
function useMayChange({ user }: Memory): boolean {
  const { mayChange, isBoundToUser, key } = useCaller();
  return mayChange && (!isBoundToUser || user === key.user);
}

function MemoryFields({ memory = {}, readOnly }: { memory?: Memory; readOnly?: boolean }): VNode {
  const [text, when] = [visible(memory.text ?? ""), visible(memory.appliesWhen ?? "")];
  const holding = (shown: string) => ({
    readOnly,
    defaultValue: shown,
    rows: 1 + Math.floor(shown.length / LINE_CHARS),
  });
  return (
    <>
      <Field label="Memory">
        <textarea name="text" required {...holding(text)} />
      </Field>
      <Field label="Applies when">
        <textarea name="appliesWhen" placeholder="Always" {...holding(when)} />
      </Field>
      {text + when !== (memory.text ?? "") + (memory.appliesWhen ?? "") && (
        <p class="notice warn">
          It holds hidden characters, shown here by their numbers. Each stays unless you delete it.
        </p>
      )}
    </>
  );
}

/** A field that was not edited is left out, so that it stays exactly as it is stored. */
function wordingOf(values: Values, memory: Memory = {}): Pick<Memory, "text" | "appliesWhen"> {
  const edit = (name: "text" | "appliesWhen"): string | undefined =>
    values(name) === visible(memory[name] ?? "") ? undefined : fromVisible(values(name));
  return { text: edit("text"), appliesWhen: edit("appliesWhen") };
}

function Origin({ memory: { user, taskId, createTime } }: { memory: Memory }): VNode {
  return (
    <span class="muted origin">
      For {user ? visible(user) : "everyone"} ·{" "}
      {taskId ? <a href={`#/tasks/${taskId}`}>from a task</a> : "added by a person"} · <Ago time={createTime} />
    </span>
  );
}

function Proposal({ memory, hasRival }: { memory: Memory; hasRival: boolean }): VNode {
  const action = useAction();
  const mayChange = useMayChange(memory);
  const { id: memoryId, quote, quoteNotFound, replaces = [] } = memory;
  const accept = (values: Values): Promise<unknown> =>
    change("MemoryService", "acceptMemory", { memoryId, ...wordingOf(values, memory) });
  const reject = (): Promise<unknown> => change("MemoryService", "rejectMemory", { memoryId });
  return (
    <article class="card padded">
      <Form action={action} draft={`proposal/${memoryId}`} onSubmit={accept} class="stack">
        <MemoryFields memory={memory} readOnly={!mayChange} />
        {quote && <blockquote>{visible(quote)}</blockquote>}
        {quoteNotFound && <p class="notice warn">Nobody said these words in that task. Read the proposal closely.</p>}
        {replaces.map(({ id, text = "" }) => (
          <p key={id} class="muted">
            Replaces <del>{visible(text)}</del>
          </p>
        ))}
        {hasRival && <p class="notice warn">Another proposal replaces that too. Only the one accepted last stands.</p>}
        <footer>
          <Origin memory={memory} />
          <Discard>Undo my edit</Discard>
          {mayChange && (
            <>
              <Button decides onClick={() => action.run(reject)}>
                Reject
              </Button>
              <Button kind="primary" decides={[memoryId, ...replaces.map(({ id }) => id)].join()}>
                Accept
              </Button>
            </>
          )}
        </footer>
      </Form>
    </article>
  );
}

function Accepted({ memory, onEdit }: { memory: Memory; onEdit(): void }): VNode {
  const [isAsking, setAsking] = useState(false);
  const { id: memoryId, text = "", appliesWhen } = memory;
  const forget = (): Promise<unknown> => change("MemoryService", "forgetMemory", { memoryId });
  return (
    <article class="item">
      <div>
        <p class="prose">{visible(text)}</p>
        {appliesWhen && <p class="muted">Applies when: {visible(appliesWhen)}</p>}
        <Origin memory={memory} />
      </div>
      {useMayChange(memory) && (
        <footer class="choices">
          <Button onClick={onEdit}>Edit</Button>
          <Button onClick={() => setAsking(true)}>Forget</Button>
        </footer>
      )}
      {isAsking && (
        <Confirm title="Forget this memory?" verb="Forget it" act={forget} onClose={() => setAsking(false)}>
          <q>{visible(text)}</q> No later task gets it. Tasks that had it keep it in their history.
        </Confirm>
      )}
    </article>
  );
}

function EditDialog({ memory, onClose }: { memory: Memory; onClose(): void }): VNode {
  const save = (values: Values): Promise<unknown> =>
    change("MemoryService", "editMemory", { memoryId: memory.id, ...wordingOf(values, memory) });
  return (
    <Dialog title="Edit a memory" onClose={onClose}>
      <Form action={useAction()} draft={`memory/${memory.id}`} onSubmit={save} onDone={onClose} class="stack">
        <MemoryFields memory={memory} />
        <p class="muted">Later tasks get the new words. Those that are running keep the old ones.</p>
        <footer>
          <Discard>Undo my edit</Discard>
          <Button kind="primary">Save</Button>
        </footer>
      </Form>
    </Dialog>
  );
}

function AddDialog({ onClose }: { onClose(): void }): VNode {
  const { user } = useCaller().key;
  const add = (values: Values, requestId: string): Promise<unknown> =>
    change("MemoryService", "addMemory", { ...wordingOf(values), user: values("user"), requestId });
  return (
    <Dialog title="Add a memory" onClose={onClose}>
      <Form action={useAction()} draft="memory" onSubmit={add} onDone={onClose} class="stack">
        <MemoryFields />
        {user ? (
          <p class="muted">It is for the tasks of {visible(user)} alone.</p>
        ) : (
          <Field label="For the user">
            <input name="user" placeholder="Everyone" />
          </Field>
        )}
        <footer>
          <Discard />
          <Button kind="primary">Add</Button>
        </footer>
      </Form>
    </Dialog>
  );
}
