import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { readPages, readText, rpc } from "../api/http.ts";
import type { ExplainPage, Prompt, PromptMessage } from "../api/json.ts";
import type { AgentNode } from "../state/activity.ts";
import { firstDifference, flatten } from "../state/differences.ts";
import { counted, dollars, visible, whole } from "../state/format.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { useLoad } from "../ui/hooks.ts";
import { LongText, save } from "../ui/long-text.tsx";
import { Awaiting } from "../ui/parts.tsx";

interface Seen {
  prompt: Prompt;
  explained: ExplainPage;
}

async function readPrompt(taskId: string, agentId: string, step: number, signal: AbortSignal): Promise<Seen> {
  const [pages, explained] = await Promise.all([
    readPages((pageToken) =>
      rpc("TaskService", "getPrompt", { taskId, agentId, step, pageToken, pageSize: 1_000 }, { signal }),
    ),
    rpc("TaskService", "explainTask", { taskId, agentId, afterStep: step - 1, pageSize: 1 }, { signal }),
  ]);
  const inFull = async (message: PromptMessage): Promise<PromptMessage> =>
    message.artifactId ? JSON.parse(await readText(taskId, message.artifactId, signal)) : message;
  const messages = await Promise.all(pages.flatMap((page) => page.messages ?? []).map(inFull));
  const { change, ...first } = pages[0] ?? {};
  const replaced = change?.replaced && (await inFull(change.replaced));
  return { prompt: { ...first, messages, change: change && { ...change, replaced } }, explained };
}

/** Closing a prompt takes back the step in the history that opening it made. One that was linked to has made none. */
export function useWayBack(taskId: string, isOpen: boolean, closedHref: string): () => void {
  const way = useRef({ from: "", isTaken: false });
  if (!isOpen) way.current = { from: taskId, isTaken: false };
  return () => {
    if (way.current.isTaken) return;
    way.current.isTaken = true;
    if (way.current.from === taskId) history.back();
    else location.replace(closedHref);
  };
}

interface Props {
  taskId: string;
  agent: AgentNode;
  step: number;
  go(step: number): void;
  onClose(): void;
}

export function PromptDialog({ taskId, agent, step, go, onClose }: Props): VNode {
  const loaded = useLoad((signal) => readPrompt(taskId, agent.id, step, signal), `${agent.id} ${step}`);
  // What a fork inherited belongs to the agent that it came from.
  const firstStep = useRef(1);
  if (loaded.value) firstStep.current = (loaded.value.explained.agent?.fork?.afterStep ?? 0) + 1;
  const body = useRef<HTMLDivElement>(null);
  // The arrow keys work only while the focus is in the dialog, and a button that goes takes the focus with it.
  const keepFocus = (): void => body.current?.focus();
  useEffect(() => body.current?.focus(), []);
  const move = (by: number | undefined): void => {
    if (!by || step + by < firstStep.current || step + by > agent.step) return;
    keepFocus();
    go(step + by);
  };
  const saveJson = (): void => save(new Blob([JSON.stringify(loaded.value?.prompt, null, 2)]), `prompt-${step}.json`);
  const tools = (
    <>
      <Button onClick={saveJson} disabled={!loaded.value}>
        Save as JSON
      </Button>
      <Button label="Previous step" onClick={() => move(-1)} disabled={step <= firstStep.current}>
        ←
      </Button>
      <Button label="Next step" onClick={() => move(1)} disabled={step >= agent.step}>
        →
      </Button>
    </>
  );
  return (
    <Dialog
      title={`Prompt of step ${step} · ${agent.name}`}
      class="drawer"
      tools={tools}
      onClose={onClose}
      onKeyDown={(event) => !event.altKey && move({ ArrowLeft: -1, ArrowRight: 1 }[event.key])}
    >
      <div ref={body} class="prompt" tabIndex={-1}>
        {loaded.value ? (
          <PromptBody key={step} {...loaded.value} keepFocus={keepFocus} />
        ) : (
          <Awaiting loaded={loaded} what="the prompt" />
        )}
      </div>
    </Dialog>
  );
}

function PromptBody({ prompt, explained, keepFocus }: Seen & { keepFocus(): void }): VNode {
  const { model = "", functions = [], messages = [], change, verified } = prompt;
  const { usage = {}, miss } = explained.steps?.find(({ step }) => step === prompt.step) ?? {};
  const shared = change?.sharedMessages ?? 0;
  const [showsShared, setShowsShared] = useState(false);
  const from = showsShared ? 0 : shared;
  const showShared = (): void => {
    keepFocus();
    setShowsShared(true);
  };
  const figures = {
    Model: visible(model),
    Tokens: whole(usage.inputTokens),
    Cached: whole(usage.cacheReadTokens),
    Output: whole(usage.outputTokens),
    Cost: dollars(usage.costUsd),
  };
  return (
    <>
      <div class="prompt-figures">
        <dl class="figures">
          {Object.entries(figures).map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
        {verified !== undefined && (
          <span
            class={`badge ${verified ? "good" : "bad"}`}
            title="It is rebuilt from the journal, and compared with the fingerprint of the request."
          >
            {verified ? "Matches what was sent" : "Differs from what was sent"}
          </span>
        )}
      </div>
      <ChangeSummary prompt={prompt} miss={miss?.text} />
      <details>
        <summary>{counted(functions.length, "function")}</summary>
        {functions.map(({ name = "", description = "", parameters = "" }) => (
          <section key={name} class="prompt-message">
            <h3>{visible(name)}</h3>
            <pre class="output">{visible(`${description}\n${parameters}`)}</pre>
          </section>
        ))}
      </details>
      {from > 0 && <Button onClick={showShared}>Show the {counted(shared, "unchanged message")}</Button>}
      {messages.slice(from).map((message, offset) => (
        <MessageView
          key={from + offset}
          message={message}
          number={from + offset + 1}
          isShared={from + offset < shared}
        />
      ))}
    </>
  );
}

function ChangeSummary({
  prompt: { change, messages = [] },
  miss,
}: {
  prompt: Prompt;
  miss: string | undefined;
}): VNode {
  const { sharedMessages: shared = 0, functionsChanged, replaced } = change ?? {};
  const difference = replaced && firstDifference(flatten(replaced), flatten(messages[shared] ?? {}));
  const where = difference ? `, at character ${whole(difference.offset + 1)}` : ", though not in its text";
  const sentence = !change
    ? "The first prompt of this history."
    : functionsChanged
      ? "It first differs from the prompt before in its functions."
      : replaced
        ? `It first differs from the prompt before in message ${shared + 1}${where}.`
        : `It only extends the prompt before, by ${counted(messages.length - shared, "message")}.`;
  return (
    <section class={`change ${functionsChanged || replaced ? "warn" : "good"}`} aria-label="Change">
      <p>
        <b>{sentence}</b> {miss}
      </p>
      {difference && (
        <div class="columns">
          <div>
            <h3>Before</h3>
            <pre class="output">
              {visible(difference.shared)}
              <del>{visible(difference.before)}</del>
            </pre>
          </div>
          <div>
            <h3>Now</h3>
            <pre class="output">
              {visible(difference.shared)}
              <ins>{visible(difference.after)}</ins>
            </pre>
          </div>
        </div>
      )}
    </section>
  );
}

function MessageView({
  message,
  number,
  isShared,
}: {
  message: PromptMessage;
  number: number;
  isShared: boolean;
}): VNode {
  const { role, toolCallId, isError, stale, cacheBreakpoint, providerItems, images = [] } = message;
  const tags = [
    isError && "error",
    stale && providerItems && "reasoning left out",
    cacheBreakpoint && "cache breakpoint",
  ];
  const ids = toolCallId ?? message.toolCalls?.map(({ id }) => id).join(" ") ?? "";
  return (
    <section class={`prompt-message ${isShared ? "shared" : "new"}`}>
      <h3>
        <span class="muted">{number}</span> {role}
        {[...tags, images.length > 0 && counted(images.length, "image")].map(
          (tag) =>
            tag && (
              <span key={tag} class="tag">
                {tag}
              </span>
            ),
        )}
        <code class="muted">{visible(ids)}</code>
      </h3>
      <LongText text={flatten(message)} lines={40} class="wrapped" />
      {providerItems && (
        <details>
          <summary>The provider's own items</summary>
          <LongText text={providerItems} lines={10} class="wrapped" />
        </details>
      )}
    </section>
  );
}
