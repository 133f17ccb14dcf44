import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { change, newRequestId, readPages, rpc } from "../api/http.ts";
import type { Memory } from "../api/json.ts";
import { counted, visible } from "../state/format.ts";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { Field, Form, type Values } from "../ui/form.tsx";
import { useAction, useLive, useLoad, useNow } from "../ui/hooks.ts";
import { Ago, Awaiting, Empty, Problem } from "../ui/parts.tsx";
import { useTitle } from "../ui/title.ts";

const REFRESH_MS = 5_000;

export function MemoriesPage(): VNode {
  const { mayChange } = useCaller();
  const [isAdding, setAdding] = useState(false);
  const turn = Math.floor(useNow(REFRESH_MS) / REFRESH_MS);
  const loaded = useLoad(
    async (signal) => {
      const pages = await readPages((pageToken) =>
        rpc("MemoryService", "listMemories", { pageToken, pageSize: 500 }, { signal }),
      );
      return { all: pages.flatMap((page) => page.memories ?? []), reviews: pages[0]?.unfinishedReviews ?? 0 };
    },
    "",
    document.hidden || turn,
  );
  useTitle("Memories");
  if (!loaded.value) return <Awaiting loaded={loaded} what="the memories" />;
  const { all, reviews } = loaded.value;
  const pending = all.filter(({ state }) => state === "MEMORY_STATE_PENDING");
  const accepted = all.filter(({ state }) => state === "MEMORY_STATE_ACCEPTED").reverse();
  return (
    <div class="page narrow">
      <header class="page-head">
        <h1>Memories</h1>
        {mayChange && <Button onClick={() => setAdding(true)}>Add a memory</Button>}
      </header>
      <Problem error={loaded.error} />
      <h2 class="label">Pending {reviews > 0 && `· ${counted(reviews, "review")} under way`}</h2>
      {pending.map((memory) => (
        <Proposal key={memory.id} memory={memory} onDone={loaded.reload} />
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
          <Accepted key={memory.id} memory={memory} onDone={loaded.reload} />
        ))}
        {accepted.length === 0 && <Empty title="Nothing is remembered yet" />}
      </div>
      {isAdding && <AddDialog onDone={loaded.reload} onClose={() => setAdding(false)} />}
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

interface MemoryProps {
  memory: Memory;
  onDone(): void;
}

function MemoryFields({ memory = {} }: { memory?: Memory }): VNode {
  const readOnly = !useCaller().mayChange;
  return (
    <>
      <Field label="Memory">
        <textarea name="text" rows={2} required readOnly={readOnly} defaultValue={visible(memory.text ?? "")} />
      </Field>
      <Field label="Applies when">
        <input
          name="appliesWhen"
          placeholder="Always"
          readOnly={readOnly}
          defaultValue={visible(memory.appliesWhen ?? "")}
        />
      </Field>
    </>
  );
}

function Origin({ memory: { user, taskId, createTime } }: { memory: Memory }): VNode {
  return (
    <span class="muted">
      For {user ? visible(user) : "everyone"} ·{" "}
      {taskId ? <a href={`#/tasks/${taskId}`}>from a task</a> : "added by a person"} · <Ago time={createTime} />
    </span>
  );
}

function Proposal({ memory, onDone }: MemoryProps): VNode {
  const action = useAction();
  const { mayChange } = useCaller();
  const { id: memoryId, quote, quoteNotFound, replaces = [] } = memory;
  const accept = (values: Values): Promise<void> =>
    change("MemoryService", "acceptMemory", {
      memoryId,
      text: values("text"),
      appliesWhen: values("appliesWhen"),
    }).then(onDone);
  const reject = (): Promise<void> => change("MemoryService", "rejectMemory", { memoryId }).then(onDone);
  return (
    <Form action={action} onSubmit={accept} class="card stack padded">
      <MemoryFields memory={memory} />
      {quote && <blockquote>{visible(quote)}</blockquote>}
      {quoteNotFound && <p class="notice warn">Nobody said these words in that task. Read the proposal closely.</p>}
      {replaces.map(({ id, text = "" }) => (
        <p key={id} class="muted">
          Replaces <del>{visible(text)}</del>
        </p>
      ))}
      <footer>
        <Origin memory={memory} />
        {mayChange && <Button onClick={() => action.run(reject)}>Reject</Button>}
        {mayChange && <Button kind="primary">Accept</Button>}
      </footer>
    </Form>
  );
}

function Accepted({ memory, onDone }: MemoryProps): VNode {
  const [isAsking, setAsking] = useState(false);
  const { id: memoryId, text = "", appliesWhen } = memory;
  const forget = (): Promise<void> => change("MemoryService", "forgetMemory", { memoryId }).then(onDone);
  return (
    <article class="item">
      <div>
        <p class="prose">{visible(text)}</p>
        {appliesWhen && <p class="muted">Applies when: {visible(appliesWhen)}</p>}
        <Origin memory={memory} />
      </div>
      {useCaller().mayChange && <Button onClick={() => setAsking(true)}>Forget</Button>}
      {isAsking && (
        <Confirm title="Forget this memory?" verb="Forget it" act={forget} onClose={() => setAsking(false)}>
          {visible(text)}
        </Confirm>
      )}
    </article>
  );
}

function AddDialog({ onDone, onClose }: { onDone(): void; onClose(): void }): VNode {
  async function add(values: Values): Promise<void> {
    const memory = { text: values("text"), appliesWhen: values("appliesWhen"), user: values("user") };
    await change("MemoryService", "addMemory", { ...memory, requestId: newRequestId() });
    onDone();
    onClose();
  }
  return (
    <Dialog title="Add a memory" onClose={onClose}>
      <Form action={useAction()} onSubmit={add} class="stack">
        <MemoryFields />
        <Field label="For the user">
          <input name="user" placeholder="Everyone" />
        </Field>
        <footer>
          <Button kind="primary">Add</Button>
        </footer>
      </Form>
    </Dialog>
  );
}
