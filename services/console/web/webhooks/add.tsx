import type { VNode } from "preact";
import { rpc } from "../api/http.ts";
import { makeOnce } from "../api/make-once.ts";
import { couldBe, KINDS } from "../state/webhooks.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Discard, Field, Form, useEntered, type Values } from "../ui/form.tsx";
import { useAction } from "../ui/hooks.ts";
import { showSecret } from "../ui/secrets.tsx";

export function AddWebhookDialog({ tenantId, onClose }: { tenantId: string | undefined; onClose(): void }): VNode {
  const action = useAction();
  async function add(values: Values): Promise<void> {
    const asked = { url: values("url"), kinds: KINDS.map(({ kind }) => kind).filter(values) };
    const { webhook = {}, secret = "" } = await makeOnce({
      noun: "webhook",
      likeness: [tenantId, asked],
      async listAlike() {
        const { webhooks = [] } = await rpc("WebhookService", "listWebhooks", { tenantId });
        return webhooks.filter((webhook) => couldBe(webhook, asked));
      },
      make: () => rpc("WebhookService", "addWebhook", { tenantId, ...asked }),
    });
    showSecret({ page: "webhooks", id: webhook.id ?? "", title: `The new webhook to ${webhook.url}`, text: secret });
  }
  return (
    <Dialog title="New webhook" class="roomy" onClose={onClose}>
      {/* The secret announces itself. */}
      <Form
        action={action}
        draft={`webhook ${tenantId}`}
        class="stack"
        onSubmit={add}
        onDone={onClose}
        onDoneUnseen={() => {}}
      >
        <Field label="URL" hint="events are posted here from now on">
          <input
            name="url"
            inputMode="url"
            required
            autocomplete="off"
            spellcheck={false}
            placeholder="https://example.com/cuebus"
          />
        </Field>
        <Kinds />
        <footer>
          <Discard />
          <Button kind="primary">Add</Button>
        </footer>
      </Form>
    </Dialog>
  );
}

function Kinds(): VNode {
  const isNarrowed = useEntered(...KINDS.map(({ kind }) => kind)) !== "";
  return (
    <fieldset class="ticks">
      <legend>Kinds of event</legend>
      <p class={`notice ${isNarrowed ? "plain" : "warn"}`}>
        {isNarrowed
          ? "Only the kinds that are ticked are sent, of the tasks of all the tenant's users."
          : "With none ticked, every kind is sent, with the text of messages and results."}
      </p>
      <div class="pairs">
        {KINDS.map(({ kind, means }) => (
          <label key={kind} class="check">
            <input type="checkbox" name={kind} />
            <span>
              <code>{kind}</code> <small>{means}</small>
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
