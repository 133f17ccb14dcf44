import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { type Agent, findAgent } from "../api/agents.ts";
import { change } from "../api/http.ts";
import { inSession } from "../api/session.ts";
import { changedLines, forEditing, nameIn, readAgentFile, withEdit } from "../state/file-text.ts";
import { visible } from "../state/format.ts";
import { Button } from "../ui/button.tsx";
import { type Question, useConsent } from "../ui/consent.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { draftNamed } from "../ui/drafts.ts";
import { Discard, Field, Form } from "../ui/form.tsx";
import { useAction } from "../ui/hooks.ts";
import { LongText } from "../ui/long-text.tsx";
import { Problem } from "../ui/parts.tsx";
import { announceOutcomes, type Outcome, showAgent, useOutcomes } from "./outcome.tsx";
import { isBuiltIn, kindOf, outcomeOf } from "./words.ts";

const EXAMPLE = `---
name: refunds
description: Settles refund requests.
functions: [file_read, ask_user]
approve: writes
---

The agent's instructions.`;

/** Adds an agent, or with `agent` edits its file. */
export function AgentEditor({ agent, onClose }: { agent?: Agent; onClose(): void }): VNode {
  const [action, loading] = [useAction(), useAction()];
  const [ask, question] = useConsent();
  const [, setOutcomes] = useOutcomes("agents");
  const box = useRef<HTMLTextAreaElement>(null);
  const draftName = `agent ${agent?.name ?? ""}`;
  const draft = draftNamed(draftName);
  const stored = agent?.markdown ?? (agent ? `---\nname: ${agent.name}\nmodel: inherit\n---\n` : "");

  // Both are fields of the draft, so that after a reload the edit still knows what it was made from.
  const noteBase = (): void => void (draft.fields.base ?? draft.setField("base", [stored]));
  const fileOf = (): string[] =>
    draft.fields.file ?? [`${agent?.name ?? "agent"}.md`, draft.fields.base?.[0] ?? stored];

  async function load(file: File): Promise<void> {
    const text = await inSession(readAgentFile(file));
    const isTyped = box.current?.value.trim() && box.current.value !== forEditing(fileOf()[1] ?? "");
    if (isTyped) await ask(askToOverwrite(file.name));
    if (!box.current) return;
    draft.setField("file", [file.name, text]);
    box.current.value = forEditing(text);
    box.current.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function choose({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    const [file] = input.files ?? [];
    if (file) void loading.run(() => load(file));
    input.value = "";
  }

  async function save(): Promise<Outcome> {
    const [fileName, original = ""] = fileOf();
    const base = draft.fields.base?.[0] ?? stored;
    // From the box itself, since a form's values are trimmed.
    const markdown = withEdit(original, box.current?.value.toWellFormed() ?? "");
    const name = await inSession(nameIn(markdown));
    const now = name ? await findAgent(name) : undefined;
    const doubt = name === agent?.name ? askOfChange(name, base, now) : now && askToReplace(now);
    if (doubt && now?.markdown !== markdown) await ask(doubt);
    const outcome = outcomeOf(await change("AgentService", "addAgent", { markdown, fileName }));
    if (agent && outcome.name !== agent.name) outcome.text += ` ${agent.name} is still there.`;
    setOutcomes([outcome]);
    return outcome;
  }

  const hint =
    agent && isBuiltIn(agent)
      ? "It takes model, fallback_models and reasoning_effort"
      : "Front matter, and then the instructions";
  return (
    <Dialog title={agent ? `Edit ${agent.name}` : "Add an agent"} onClose={onClose} class="roomy">
      <Form
        action={action}
        draft={draftName}
        onSubmit={save}
        onDone={(outcome) => showAgent(outcome, onClose)}
        onDoneUnseen={(outcome) => announceOutcomes("agents", [outcome])}
        class="stack"
      >
        <Field label="Markdown" hint={hint}>
          <textarea
            ref={box}
            name="markdown"
            rows={18}
            required
            class="mono"
            spellcheck={false}
            placeholder={EXAMPLE}
            defaultValue={forEditing(stored)}
            onInput={({ currentTarget }) => currentTarget.value !== currentTarget.defaultValue && noteBase()}
          />
        </Field>
        <div class="chips">
          <label class="button">
            Load a file
            <input type="file" class="unseen" onChange={choose} />
          </label>
          <small>Tasks that are under way keep the version that they began with.</small>
        </div>
        <Problem error={loading.error} />
        <footer>
          <Discard>{agent ? "Discard the edit" : "Clear"}</Discard>
          <Button kind="primary">{action.busy ? "Saving…" : agent ? "Save" : "Add"}</Button>
        </footer>
      </Form>
      {question}
    </Dialog>
  );
}

const askToOverwrite = (fileName: string): Question => ({
  title: "Replace what you typed?",
  verb: "Replace it",
  text: `The text of ${visible(fileName)} takes its place.`,
  otherwise: "The file was not loaded.",
});

/** Nothing is lost of a built-in agent whose models were never set. */
export function askToReplace(old: Agent): Question | undefined {
  const { name, version, endpoint } = old;
  if (endpoint?.managed) throw new Error(`The service's operator manages ${name}. Choose another name.`);
  if (!version) return undefined;
  const lost = endpoint ? "Its address and credentials are deleted" : "That version is not kept";
  return {
    title: `Replace ${name}?`,
    verb: "Replace it",
    text: `There is already an agent of this name (${kindOf(old).toLowerCase()}, version ${version}). ${lost}, and new tasks get this one.`,
    otherwise: `Nothing was saved, and ${name} stays as it was.`,
  };
}

function askOfChange(name: string, base: string, now: Agent | undefined): Question | undefined {
  const otherwise = "Nothing was saved. Your edit is still here.";
  if (!now)
    return { title: `Add ${name} again?`, verb: "Add it", text: "It was removed while you edited it.", otherwise };
  if (now.markdown === undefined) return askToReplace(now);
  if (now.markdown === base) return undefined;
  const text = (
    <>
      <p>It was changed while you edited it, and is at version {now.version}. Saving yours undoes that change.</p>
      <LongText text={changedLines(base, now.markdown)} lines={12} />
    </>
  );
  return { title: `Replace ${name}?`, verb: "Replace it", text, otherwise };
}
