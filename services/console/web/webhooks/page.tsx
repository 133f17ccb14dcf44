import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { change, rpc } from "../api/http.ts";
import type { Webhook } from "../api/json.ts";
import { counted, until, visible, whole, wordsOf } from "../state/format.ts";
import { hrefOf, type PageProps } from "../state/route.ts";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { Confirm } from "../ui/dialog.tsx";
import { useAction, useLive } from "../ui/hooks.ts";
import { Ago, Awaiting, Empty, Problem } from "../ui/parts.tsx";
import { forgetSecret, Secrets } from "../ui/secrets.tsx";
import { TenantChoice } from "../ui/tenant-choice.tsx";
import { useTitle } from "../ui/title.ts";
import { AddWebhookDialog } from "./add.tsx";

const STATES: Record<string, [label: string, tone: string]> = {
  WEBHOOK_STATE_ACTIVE: ["Active", "good"],
  WEBHOOK_STATE_FAILING: ["Failing", "warn"],
  WEBHOOK_STATE_DISABLED: ["Disabled", "bad"],
};

export function WebhooksPage({ query: { tenant: tenantId } }: PageProps): VNode {
  const { isOperator } = useCaller();
  const [isAdding, setAdding] = useState(false);
  const loaded = useLive(
    async (signal) => (await rpc("WebhookService", "listWebhooks", { tenantId }, { signal })).webhooks ?? [],
    tenantId ?? "",
  );
  useTitle("Webhooks");
  return (
    <div class="page narrow">
      <header class="page-head">
        <h1>Webhooks</h1>
        <TenantChoice tenant={tenantId} hrefFor={(tenant) => hrefOf("/webhooks", { tenant })} />
        {isOperator && <Button onClick={() => setAdding(true)}>Add a webhook</Button>}
      </header>
      <Secrets page="webhooks" />
      {loaded.value ? <Problem error={loaded.error} /> : <Awaiting loaded={loaded} what="the webhooks" />}
      {loaded.value && (
        <div class="card">
          {loaded.value.map((webhook) => (
            <WebhookItem key={webhook.id} {...{ webhook, tenantId }} />
          ))}
          {loaded.value.length === 0 && (
            <Empty title="There are no webhooks">
              <p>
                A webhook posts the events of all the tenant's tasks to your server, signed and in order.
                {!isOperator && " Adding one takes an operator's key."}
              </p>
            </Empty>
          )}
        </div>
      )}
      {isAdding && <AddWebhookDialog tenantId={tenantId} onClose={() => setAdding(false)} />}
    </div>
  );
}

function WebhookItem({ webhook, tenantId }: { webhook: Webhook; tenantId: string | undefined }): VNode {
  const { id, url = "", kinds, state = "", error, failingSince, nextTryTime, lastDeliveryTime } = webhook;
  const { backlog = 0, backlogIsLarger, skipped } = webhook;
  const [resuming, { isOperator }] = [useAction(), useCaller()];
  const [isAsking, setAsking] = useState(false);
  const [label, tone] = STATES[state] ?? [wordsOf(state, "WEBHOOK_STATE_"), "plain"];
  const isActive = state === "WEBHOOK_STATE_ACTIVE";
  const waiting = backlogIsLarger ? `${whole(backlog)}+ events` : counted(backlog, "event");
  const resume = (): Promise<unknown> => change("WebhookService", "resumeWebhook", { tenantId, id });
  const remove = (): Promise<void> =>
    change("WebhookService", "removeWebhook", { tenantId, id })
      // As when the reply to a first try was lost.
      .catch((error) => error.reason === "WEBHOOK_NOT_FOUND" || Promise.reject(error))
      .then(() => forgetSecret(id));
  return (
    <article class="item managed">
      <div>
        <h2>
          {visible(url)} <span class={`badge ${tone}`}>{label}</span>
        </h2>
        <span>{kinds?.join(", ") ?? "Every kind of event"}</span>
        <span class="muted">
          <code>{id} · </code>added <Ago time={webhook.createTime} /> ·{" "}
          {lastDeliveryTime ? "last delivered " : "nothing delivered yet"}
          <Ago time={lastDeliveryTime} />
          {backlog > 0 && ` · ${waiting} waiting`}
          {skipped ? ` · ${whole(skipped)} skipped` : ""}
        </span>
        {!isActive && (
          <p class={`notice ${tone}`}>
            {error && <b>{`${visible(error)}\n`}</b>}
            {failingSince && "First failed "}
            <Ago time={failingSince} />
            {failingSince && ". "}
            {state === "WEBHOOK_STATE_DISABLED"
              ? "Its events wait until it is resumed."
              : nextTryTime && `The next try is ${until(nextTryTime, Date.now())}.`}
          </p>
        )}
        <Problem error={resuming.error} />
      </div>
      {isOperator && (
        <footer>
          {!isActive && (
            <Button decides onClick={() => resuming.run(resume)}>
              Resume
            </Button>
          )}
          <Button decides onClick={() => setAsking(true)}>
            Remove
          </Button>
        </footer>
      )}
      {isAsking && (
        <Confirm title="Remove this webhook?" verb="Remove it" act={remove} onClose={() => setAsking(false)}>
          Nothing more is sent to <code>{visible(url)}</code>
          {backlog > 0 && `, not even the ${waiting} waiting`}. Adding it again gives it another secret.
        </Confirm>
      )}
    </article>
  );
}
