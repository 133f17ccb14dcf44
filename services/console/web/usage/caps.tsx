import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { change, rpc } from "../api/http.ts";
import type { CapBalance } from "../api/json.ts";
import { capChanges, capFields } from "../state/caps.ts";
import { billed, until, visible, wordsOf } from "../state/format.ts";
import { AddressInput } from "../ui/address-input.tsx";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Discard, Field, Form, type Values } from "../ui/form.tsx";
import { useAction, useLive } from "../ui/hooks.ts";
import { Awaiting, Problem } from "../ui/parts.tsx";
import { runsService } from "../ui/tenant-choice.tsx";
import type { View } from "./read.ts";

export function Caps({ query, href }: View): VNode {
  const { isOperator, isBoundToUser } = useCaller();
  const [isSetting, setSetting] = useState(false);
  const tenantId = query.tenant;
  const user = isBoundToUser ? undefined : (query.balance?.trim() ?? query.user);
  const loaded = useLive(
    async (signal) => (await rpc("CapService", "listCaps", { tenantId, user }, { signal })).balances ?? [],
    "",
    user,
  );
  const balances = loaded.value;
  return (
    <section class="card padded stack caps" aria-label="Caps">
      <header class="page-head">
        <h2>Caps</h2>
        {isOperator && balances && <Button onClick={() => setSetting(true)}>Set caps</Button>}
      </header>
      {balances ? <Problem error={loaded.error} /> : <Awaiting loaded={loaded} what="the caps" />}
      {balances?.length === 0 && (
        <p class="muted">{isBoundToUser ? "You have no spending cap of your own." : "No spending cap is set."}</p>
      )}
      {balances?.map((balance) => (
        <Balance key={`${balance.cap?.scope} ${balance.cap?.period}`} {...balance} />
      ))}
      {!isBoundToUser && (query.balance || balances?.some(({ cap }) => cap?.scope === "CAP_SCOPE_USER")) && (
        <Field label="Balance of">
          <AddressInput
            type="search"
            placeholder={query.user ?? "A user's name"}
            value={query.balance}
            hrefFor={(balance) => href({ balance })}
          />
        </Field>
      )}
      {isSetting && balances && <CapsDialog {...{ tenantId, balances }} onClose={() => setSetting(false)} />}
    </section>
  );
}

function Balance({ cap = {}, user, spentUsd, leftUsd, resetTime = "" }: CapBalance): VNode {
  const { usd = 0, scope, period, setByTenant } = cap;
  const whose = scope === "CAP_SCOPE_TENANT" ? "Tenant" : user ? `User ${visible(user)}` : "Each user";
  const share = leftUsd === 0 ? 1 : (spentUsd ?? 0) / usd;
  return (
    <article class={`balance ${share >= 1 ? "bad" : share >= 0.8 ? "warn" : "good"}`}>
      <h3>
        <span>
          {whose}: {billed(usd)} a {wordsOf(period, "CAP_PERIOD_")}
        </span>
        {leftUsd === 0 && <span class="badge">Reached</span>}
      </h3>
      {spentUsd !== undefined && leftUsd !== undefined && (
        <>
          <div class="gauge">
            <div style={{ width: `${100 * share}%` }} />
          </div>
          <p>
            {billed(spentUsd)} spent · {billed(leftUsd)} left
          </p>
        </>
      )}
      <small>
        Resets {until(resetTime, Date.now())}, on {resetTime.slice(0, 10)} at 00:00 UTC. Set by the{" "}
        {setByTenant ? "tenant" : "service"}.
      </small>
    </article>
  );
}

interface DialogProps {
  tenantId: string | undefined;
  balances: CapBalance[];
  onClose(): void;
}

function CapsDialog({ tenantId, balances, onClose }: DialogProps): VNode {
  const [action, caller] = [useAction(), useCaller()];
  const isService = runsService(caller);
  const fields = capFields(
    balances.flatMap(({ cap }) => cap ?? []),
    isService,
  );
  async function save(values: Values): Promise<void> {
    const spendCaps = capChanges(fields, values);
    if (spendCaps.length > 0) await change("TenantService", "updateTenant", { tenantId, limits: { spendCaps } });
  }
  const whose = isService ? "The tenant's own" : "The service's";
  return (
    <Dialog title={`Caps of ${tenantId ?? caller.key.tenantId}`} onClose={onClose}>
      <Form action={action} draft={`caps ${tenantId}`} class="stack" onSubmit={save} onDone={onClose}>
        <p class="muted">
          In US dollars, for a day or month of UTC. At a cap, new tasks are refused and running ones wait. Empty a field
          to lift its cap. 0 allows no call.
        </p>
        <div class="pairs">
          {fields.map(({ name, label, text, other }) => (
            <Field key={name} label={label}>
              <input
                name={name}
                inputMode="decimal"
                autocomplete="off"
                defaultValue={text}
                placeholder={other === undefined ? "No cap" : `${whose}: ${billed(other)}`}
              />
            </Field>
          ))}
        </div>
        {fields.some(({ other }) => other !== undefined) && (
          <p class="muted">
            {isService
              ? "A cap that the tenant set stays, and the lower binds. Any higher cap of the service's is hidden by it: a figure replaces that, and “none” lifts it."
              : "You may set less than the service's cap. Only the service's operator raises or lifts it."}
          </p>
        )}
        <footer>
          <Discard>Undo changes</Discard>
          <Button kind="primary">Save</Button>
        </footer>
      </Form>
    </Dialog>
  );
}
