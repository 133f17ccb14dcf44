import type { VNode } from "preact";
import { ApiError } from "../api/errors.ts";
import { change, rpc } from "../api/http.ts";
import type { Key } from "../api/json.ts";
import { makeOnce } from "../api/make-once.ts";
import { visible } from "../state/format.ts";
import { SCOPES, termsFrom, usualRights } from "../state/key-form.ts";
import { hrefOf } from "../state/route.ts";
import { AgentPicker } from "../ui/agent-picker.tsx";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Discard, Field, Form, useEntered, type Values } from "../ui/form.tsx";
import { useAction } from "../ui/hooks.ts";
import { showSecret } from "../ui/secrets.tsx";
import { runsService } from "../ui/tenant-choice.tsx";
import { readKeys, titleOf } from "./read.ts";
import { CeilingFields, RightFields } from "./terms.tsx";

/** A key of the kind that the form names, before any right is changed. */
function kindFrom(values: Values): Key {
  const scope = SCOPES.find((one) => one.scope === values("scope"))?.scope ?? "KEY_SCOPE_USER";
  const kind = scope === "KEY_SCOPE_OPERATOR" ? { scope } : { scope, user: values("user"), agent: values("agent") };
  return { ...kind, rights: usualRights(kind) };
}

async function createKey(tenantId: string, values: Values): Promise<void> {
  const { rights, ...kind } = kindFrom(values);
  const terms = kind.scope === "KEY_SCOPE_OPERATOR" ? {} : termsFrom({ ...kind, rights }, values);
  const asked = { ...kind, name: values("name") };
  const isAlike = (key: Key): boolean =>
    !key.revokeTime &&
    (["name", "scope", "user", "agent"] as const).every((is) => (key[is] ?? "") === (asked[is] ?? ""));
  const ifNewTenant = (error: unknown): Promise<Key[]> =>
    error instanceof ApiError && error.reason === "TENANT_NOT_FOUND" ? Promise.resolve([]) : Promise.reject(error);
  const { key = {}, secret = "" } = await makeOnce({
    noun: "key",
    likeness: [tenantId, asked],
    listAlike: async () => (await readKeys(tenantId).catch(ifNewTenant)).filter(isAlike),
    make: () => rpc("TenantService", "createKey", { tenantId, ...asked, ...terms }),
  });
  showSecret({ page: "keys", id: key.id ?? "", title: `The new key ${titleOf(key)}`, text: secret });
}

export function NewKeyDialog({ tenant, onClose }: { tenant: string; onClose(): void }): VNode {
  const [action, caller] = [useAction(), useCaller()];
  async function create(values: Values): Promise<string> {
    const tenantId = values("tenant") || tenant;
    await createKey(tenantId, values);
    return tenantId;
  }
  function finish(tenantId: string): void {
    onClose();
    if (tenantId !== tenant) location.hash = hrefOf("/keys", { tenant: tenantId });
  }
  return (
    <Dialog title="New key" class="roomy" onClose={onClose}>
      {/* The secret announces itself. */}
      <Form
        action={action}
        draft={`new key ${tenant}`}
        class="stack"
        onSubmit={create}
        onDone={finish}
        onDoneUnseen={() => {}}
      >
        <div class="pairs">
          <Field label="Name" hint="to know it by">
            <input name="name" autocomplete="off" maxLength={256} />
          </Field>
          {runsService(caller) && (
            <Field label="Tenant" hint="a new one begins with this key">
              <input name="tenant" autocomplete="off" spellcheck={false} required defaultValue={tenant} />
            </Field>
          )}
        </div>
        <KindFields tenant={tenant} />
        <footer>
          <Discard />
          <Button kind="primary">Create</Button>
        </footer>
      </Form>
    </Dialog>
  );
}

function KindFields({ tenant }: { tenant: string }): VNode {
  const entered: Record<string, string> = {
    scope: useEntered("scope"),
    user: useEntered("user").trim(),
    agent: useEntered("agent"),
  };
  const tenantId = useEntered("tenant").trim() || tenant;
  const key = kindFrom((name) => entered[name] ?? "");
  const isOperator = key.scope === "KEY_SCOPE_OPERATOR";
  const whose = [key.user && `of ${visible(key.user)}`, key.agent && `with ${key.agent}`].filter(Boolean).join(" ");
  const reach = whose
    ? `It sees only the tasks ${whose}.`
    : `It sees all the tasks of ${tenantId}, so it is not for an end user.`;
  return (
    <>
      <div class="columns">
        <Field label="Scope">
          <select name="scope">
            {SCOPES.map(({ scope, label }) => (
              <option key={scope} value={scope} {...{ defaultSelected: scope === "KEY_SCOPE_USER" }}>
                {label}
              </option>
            ))}
          </select>
        </Field>
        {!isOperator && (
          <>
            <Field label="User">
              <input name="user" autocomplete="off" spellcheck={false} maxLength={256} placeholder="Any" />
            </Field>
            <AgentPicker inherited="Any" tenantId={tenantId} />
          </>
        )}
      </div>
      <p class={`notice ${isOperator ? "warn" : "plain"}`}>
        {SCOPES.find(({ scope }) => scope === key.scope)?.may} {reach}
        {isOperator && tenantId === "default" && " It also runs the service, and can make keys for every tenant."}
      </p>
      {!isOperator && (
        <>
          <RightFields of={key} />
          <details>
            <summary>Ceiling</summary>
            <CeilingFields of={key} />
          </details>
        </>
      )}
    </>
  );
}

export function EditKeyDialog({ of: key, onClose }: { of: Key; onClose(): void }): VNode {
  const action = useAction();
  const save = (values: Values): Promise<unknown> =>
    change("TenantService", "updateKey", { keyId: key.id, ...termsFrom(key, values) });
  return (
    <Dialog title={`Edit ${titleOf(key)}`} class="roomy" onClose={onClose}>
      <Form action={action} draft={`key ${key.id}`} class="stack" onSubmit={save} onDone={onClose}>
        <p class="muted">It holds from the key's next call. Tasks that were submitted before keep their terms.</p>
        <RightFields of={key} />
        <fieldset class="ticks">
          <legend>Ceiling</legend>
          <CeilingFields of={key} />
        </fieldset>
        <footer>
          <Discard>Undo changes</Discard>
          <Button kind="primary">Save</Button>
        </footer>
      </Form>
    </Dialog>
  );
}
