import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { change } from "../api/http.ts";
import type { Key } from "../api/json.ts";
import { signOut } from "../api/session.ts";
import { visible, whole } from "../state/format.ts";
import { describeCeiling, rightName, SCOPES } from "../state/key-form.ts";
import { hrefOf, type PageProps } from "../state/route.ts";
import { AddressInput } from "../ui/address-input.tsx";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { Confirm } from "../ui/dialog.tsx";
import { useLive } from "../ui/hooks.ts";
import { Ago, Awaiting, Empty, Problem } from "../ui/parts.tsx";
import { forgetSecret, Secrets } from "../ui/secrets.tsx";
import { TenantChoice } from "../ui/tenant-choice.tsx";
import { useTitle } from "../ui/title.ts";
import { EditKeyDialog, NewKeyDialog } from "./dialogs.tsx";
import { readKeys, titleOf } from "./read.ts";

const PAGE = 50;

export function KeysPage({ query }: PageProps): VNode {
  const { key: own } = useCaller();
  const { tenant = own.tenantId ?? "", q = "" } = query;
  const [isCreating, setCreating] = useState(false);
  const [wanted, setWanted] = useState(PAGE);
  // The dialogs are the page's, since a refresh may move their key out of the rows that are shown.
  const [open, setOpen] = useState<{ id: string | undefined; to: "edit" | "revoke" }>();
  const loaded = useLive((signal) => readKeys(tenant, { signal }), tenant);
  const keys = loaded.value;
  const sought = q.trim().toLowerCase();
  const rank = ({ id, revokeTime }: Key): number => (id === own.id ? 0 : revokeTime ? 2 : 1);
  const found = (keys ?? [])
    .filter(({ id, name, user, agent }) => [id, name, user, agent].some((text) => text?.toLowerCase().includes(sought)))
    .reverse()
    .sort((a, b) => rank(a) - rank(b));
  const opened = open && keys?.find(({ id }) => id === open.id);
  const close = (): void => setOpen(undefined);
  useTitle("Keys");
  return (
    <div class="page narrow">
      <header class="page-head">
        <h1>Keys</h1>
        <TenantChoice tenant={query.tenant} hrefFor={(tenant) => hrefOf("/keys", { tenant })} />
        <Button onClick={() => setCreating(true)}>Create a key</Button>
      </header>
      <Secrets page="keys" />
      {keys ? <Problem error={loaded.error} /> : <Awaiting loaded={loaded} what="the keys" />}
      {Boolean(keys?.length || q) && (
        <AddressInput
          type="search"
          aria-label="Find a key"
          placeholder="Find by name, id, user or agent"
          value={q}
          hrefFor={(q) => hrefOf("/keys", { ...query, q })}
        />
      )}
      {keys && (
        <div class="card">
          {found.slice(0, wanted).map((key) => (
            <KeyItem key={key.id} of={key} open={(to) => setOpen({ id: key.id, to })} />
          ))}
          {keys.length > 0 && found.length === 0 && <Empty title="No key matches" />}
          {keys.length === 0 && (
            <Empty title="No keys have been made">
              <p>
                Give each program and each end user a key of their own, which can be narrowed and revoked by itself.
              </p>
            </Empty>
          )}
        </div>
      )}
      {found.length > wanted && (
        <Button onClick={() => setWanted(wanted + PAGE)}>Show more of {whole(found.length)}</Button>
      )}
      {own.id === "service" && tenant === own.tenantId && (
        <p class="muted">
          You are using the key that the service was started with. It is not listed, and only a restart with another
          replaces it.
        </p>
      )}
      {isCreating && <NewKeyDialog tenant={tenant} onClose={() => setCreating(false)} />}
      {opened && open.to === "edit" && <EditKeyDialog of={opened} onClose={close} />}
      {opened && open.to === "revoke" && <RevokeDialog of={opened} onClose={close} />}
    </div>
  );
}

function KeyItem({ of: key, open }: { of: Key; open(to: "edit" | "revoke"): void }): VNode {
  const { id, name, scope, user, agent, rights = [], revokeTime } = key;
  const isOperator = scope === "KEY_SCOPE_OPERATOR";
  const facts = {
    User: user,
    Agent: agent,
    Rights: isOperator ? "all" : rights.map(rightName).join(", ") || "none",
    Ceiling: describeCeiling(key.ceiling),
  };
  return (
    <article class={`item managed ${revokeTime ? "revoked" : ""}`}>
      <div>
        <h2>
          {titleOf(key)} <span class="badge">{SCOPES.find((one) => one.scope === scope)?.label}</span>
          {id === useCaller().key.id && <span class="badge live">This key</span>}
          {revokeTime && <span class="badge bad">Revoked</span>}
        </h2>
        <dl class="terms">
          {Object.entries(facts).map(
            ([term, text]) =>
              text && (
                <div key={term}>
                  <dt>{term}</dt>
                  <dd>{visible(text)}</dd>
                </div>
              ),
          )}
        </dl>
        <span class="muted">
          {name && <code>{id} · </code>}created <Ago time={key.createTime} />
          {revokeTime && " · revoked "}
          <Ago time={revokeTime} />
        </span>
      </div>
      {!revokeTime && (
        <footer>
          {!isOperator && <Button onClick={() => open("edit")}>Edit</Button>}
          <Button decides onClick={() => open("revoke")}>
            Revoke
          </Button>
        </footer>
      )}
    </article>
  );
}

function RevokeDialog({ of: key, onClose }: { of: Key; onClose(): void }): VNode {
  const isOwn = key.id === useCaller().key.id;
  async function revoke(): Promise<void> {
    await change("TenantService", "revokeKey", { keyId: key.id });
    forgetSecret(key.id);
    if (isOwn) signOut("You have revoked the key that you were using.");
  }
  return (
    <Confirm title={`Revoke ${titleOf(key)}?`} verb="Revoke it" act={revoke} onClose={onClose}>
      {isOwn && <b>This is the key that you are using, so you will be signed out. </b>}
      The key <code>{key.id}</code> stops working at once and for good, and its open streams end. Tasks that it
      submitted go on, and keys and webhooks that it made stay.
    </Confirm>
  );
}
