// What a key that is bound to a user gives to the APIs that take each user's own credential.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { unlessGone } from "../api/errors.ts";
import { change, readPages, rpc } from "../api/http.ts";
import type { UserApi, UserCredential } from "../api/json.ts";
import { leaveToSignInAsUser } from "../api/oauth.ts";
import { visible } from "../state/format.ts";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { Field, Form, type Values } from "../ui/form.tsx";
import { useAction, useLive } from "../ui/hooks.ts";
import { Ago, Awaiting, Empty, Problem } from "../ui/parts.tsx";
import { credentialsOf, placeOf } from "./words.ts";

export function OwnCredentials(): VNode {
  const loaded = useLive(async (signal) => {
    const pages = await readPages((pageToken) =>
      rpc("CredentialService", "listUserCredentials", { pageToken }, { signal }),
    );
    return { apis: pages[0]?.apis ?? [], given: pages.flatMap((page) => page.credentials ?? []) };
  }, "");
  if (!loaded.value) return <Awaiting loaded={loaded} what="your credentials" />;
  const { apis, given } = loaded.value;
  return (
    <>
      <h2 class="label">Your credentials</h2>
      <Problem error={loaded.error} />
      <div class="card">
        {apis.map((api) => (
          <Wanting key={api.name} api={api} own={given.find((one) => one.api === api.name)} />
        ))}
        {apis.length === 0 && <Empty title="No API asks for a credential of yours" />}
      </div>
    </>
  );
}

function Wanting({ api, own }: { api: UserApi; own: UserCredential | undefined }): VNode {
  const [dialog, setDialog] = useState<"set" | "delete">();
  const signingIn = useAction();
  const { name = "", description, signsIn } = api;
  const without =
    api.userCredentials === "USER_CREDENTIAL_POLICY_REQUIRED"
      ? "your tasks cannot call it"
      : "your tasks call it with the tenant's";
  const remove = (): Promise<unknown> =>
    change("CredentialService", "deleteUserCredential", { api: name }).catch(unlessGone);
  const onClose = (): void => setDialog(undefined);
  return (
    <article class="item">
      <div>
        <h2>{name}</h2>
        {description && <p class="prose">{visible(description)}</p>}
        {own ? (
          <span class="muted">
            Your {credentialsOf(own)} · given <Ago time={own.setTime} />
          </span>
        ) : (
          <span class="muted">You have given none, so {without}.</span>
        )}
        {own?.stale && <p class="notice bad">The API has moved, and yours is not sent there. Give it again.</p>}
        {own?.oauth?.ended && <p class="notice bad">Your OAuth grant was revoked or has run out. Sign in again.</p>}
        <Problem error={signingIn.error} />
      </div>
      {useCaller().mayChange && (
        <footer class="choices">
          {signsIn && <Button onClick={() => signingIn.run(() => leaveToSignInAsUser(name))}>Sign in</Button>}
          <Button onClick={() => setDialog("set")}>{own ? "Replace" : "Set a secret"}</Button>
          {own && <Button onClick={() => setDialog("delete")}>Delete</Button>}
        </footer>
      )}
      {dialog === "set" && <SetDialog api={api} onClose={onClose} />}
      {dialog === "delete" && (
        <Confirm title={`Delete your credential for ${name}?`} verb="Delete it" act={remove} onClose={onClose}>
          From now on {without}, also those that are running. The credential is not revoked at the API.
        </Confirm>
      )}
    </article>
  );
}

function SetDialog({ api: { name, places = [] }, onClose }: { api: UserApi; onClose(): void }): VNode {
  async function set(values: Values): Promise<void> {
    const all = places.map((place) => ({ ...place, secret: values(placeOf(place)) }));
    const credentials = all.filter(({ secret }) => secret);
    if (credentials.length === 0) throw new Error("Give a secret.");
    await change("CredentialService", "setUserCredential", { api: name, credentials });
  }
  return (
    <Dialog title={`Your credential for ${name}`} onClose={onClose}>
      <Form action={useAction()} draft={`credential/${name}`} onSubmit={set} onDone={onClose} class="stack">
        {places.map(placeOf).map((place) => (
          <Field
            key={place}
            label="Secret"
            hint={`Sent as ${place === "basic" ? "basic: USER:PASSWORD" : visible(place)}`}
          >
            <input name={place} type="password" autocomplete="new-password" />
          </Field>
        ))}
        <p class="muted">
          {places.length > 1 && "Fill in those that you have. "}
          It goes with the calls of your own tasks, which never see it, and is never shown again.
        </p>
        <footer>
          <Button kind="primary">Save</Button>
        </footer>
      </Form>
    </Dialog>
  );
}
