import type { VNode } from "preact";
import { type Agent, findAgent } from "../api/agents.ts";
import { noteChange, rpc } from "../api/http.ts";
import { ClientFields, clientFrom, SecretFields, secretsFrom } from "../apis/credential-fields.tsx";
import { credentialsOf, inTermsOfForm } from "../apis/words.ts";
import { limitsFrom } from "../state/task-form.ts";
import { Button } from "../ui/button.tsx";
import { useConsent } from "../ui/consent.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Discard, Field, Form, useEntered, type Values } from "../ui/form.tsx";
import { useAction } from "../ui/hooks.ts";
import { askToReplace } from "./agent-editor.tsx";
import { announceOutcomes, type Outcome, showAgent, useOutcomes } from "./outcome.tsx";
import { outcomeOf } from "./words.ts";

/** Adds an A2A agent, or with `agent` adds that one anew. */
export function RemoteAgentDialog({ agent, onClose }: { agent?: Agent; onClose(): void }): VNode {
  const action = useAction();
  const [ask, question] = useConsent();
  const [, setOutcomes] = useOutcomes("agents");
  const draft = `remote agent ${agent?.name ?? ""}`;
  const maxTime = agent?.limits?.maxTime;

  async function add(values: Values): Promise<Outcome> {
    const request = {
      name: values("name"),
      url: values("url"),
      baseUrl: values("baseUrl"),
      description: values("description"),
      credentials: secretsFrom(values),
      oauth: values("flow") ? clientFrom(values) : undefined,
      maxTime: limitsFrom(values)?.maxTime,
    };
    const old = await findAgent(request.name);
    const doubt = old && old.kind !== "AGENT_KIND_BUILT_IN" && askToReplace(old);
    if (doubt) await ask(doubt);
    // Not by `change`, which would take a card that cannot be reached for the gateway's own outage.
    const added = await rpc("AgentService", "addRemoteAgent", request).catch((error) =>
      Promise.reject(new Error(inTermsOfForm(error.message))),
    );
    noteChange();
    const outcome = outcomeOf({ ...added, warnings: added.warnings?.map(inTermsOfForm) });
    setOutcomes([outcome]);
    return outcome;
  }

  return (
    <Dialog title={agent ? `Replace ${agent.name}` : "Add a remote agent"} onClose={onClose}>
      <Form
        action={action}
        draft={draft}
        onSubmit={add}
        onDone={(outcome) => showAgent(outcome, onClose)}
        onDoneUnseen={(outcome) => announceOutcomes("agents", [outcome])}
        class="stack"
      >
        {agent?.endpoint && (
          <p class="notice warn">
            Its card is read anew, and nothing is kept that you do not enter again. It has{" "}
            {credentialsOf(agent.endpoint)}.
          </p>
        )}
        <Field label="Name">
          <input name="name" required maxLength={64} autocomplete="off" defaultValue={agent?.name} />
        </Field>
        <Field label="URL" hint="Of the A2A agent, or of its card">
          <input name="url" type="url" required autocomplete="off" />
        </Field>
        <Field label="Description" hint="People and models choose it by this">
          <textarea name="description" rows={2} placeholder="As its card says" defaultValue={agent?.description} />
        </Field>
        <div class="columns">
          <Field label="Server">
            <input name="baseUrl" type="url" autocomplete="off" placeholder="As its card says" />
          </Field>
          <Field label="Max minutes">
            <input
              name="maxMinutes"
              inputMode="decimal"
              autocomplete="off"
              placeholder="60"
              defaultValue={maxTime && String(Number.parseFloat(maxTime) / 60)}
            />
          </Field>
        </div>
        <SecretFields draft={draft} />
        <OAuthFields />
        <footer>
          <Discard />
          <Button kind="primary">{action.busy ? "Reading its card…" : agent ? "Replace" : "Add"}</Button>
        </footer>
      </Form>
      {question}
    </Dialog>
  );
}

function OAuthFields(): VNode {
  return (
    <>
      <Field label="OAuth">
        <select name="flow">
          <option value="">None</option>
          <option value="service">Client credentials</option>
        </select>
      </Field>
      {useEntered("flow") && <ClientFields isService />}
    </>
  );
}
