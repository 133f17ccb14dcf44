import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { unlessGone } from "../api/errors.ts";
import { change } from "../api/http.ts";
import type { Api } from "../api/json.ts";
import { finishSignIn, leaveToSignIn } from "../api/oauth.ts";
import { counted, visible, wordsOf } from "../state/format.ts";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { Confirm } from "../ui/dialog.tsx";
import { useAction } from "../ui/hooks.ts";
import { Ago, Awaiting, Empty, Problem } from "../ui/parts.tsx";
import { useTitle } from "../ui/title.ts";
import { OwnCredentials } from "./own-credentials.tsx";
import { RegisterDialog } from "./register.tsx";
import { useApis } from "./use-apis.ts";
import { addressOf, credentialsOf, placeOf } from "./words.ts";

const USER_POLICIES: Record<string, string> = {
  USER_CREDENTIAL_POLICY_REQUIRED: "called with each user's own credential",
  USER_CREDENTIAL_POLICY_OPTIONAL: "called with a user's own credential, if they have one",
};

const KINDS: Record<string, string> = {
  API_KIND_OPENAPI: "OpenAPI",
  API_KIND_MCP_HTTP: "MCP",
  API_KIND_MCP_STDIO: "MCP, stdio",
  API_KIND_HOST: "Host",
};

export function ApisPage(): VNode {
  const { isBoundToUser, may } = useCaller();
  const mayRegister = useMayRegister();
  const [isAdding, setAdding] = useState(false);
  const finishing = useAction();
  useEffect(() => void finishing.run(finishSignIn), []);
  useTitle("APIs");
  return (
    <div class="page narrow">
      <header class="page-head">
        <h1>APIs</h1>
        {mayRegister && <Button onClick={() => setAdding(true)}>Register an API</Button>}
      </header>
      <Problem error={finishing.error} />
      {finishing.busy && <p class="loading">Finishing the sign-in…</p>}
      {isBoundToUser && <OwnCredentials />}
      {isBoundToUser && may("READ") && <h2 class="label">Registered</h2>}
      {may("READ") && <AllRegistered />}
      {isAdding && <RegisterDialog onClose={() => setAdding(false)} />}
    </div>
  );
}

function AllRegistered(): VNode {
  const loaded = useApis();
  const mayRegister = useMayRegister();
  if (!loaded.value) return <Awaiting loaded={loaded} what="the APIs" />;
  return (
    <>
      <Problem error={loaded.error} />
      <div class="card">
        {loaded.value.map((api) => (
          <Registered key={api.name} api={api} />
        ))}
        {loaded.value.length === 0 && (
          <Empty title="No APIs are registered">
            <p>
              Tasks call OpenAPI services and MCP servers from their sandbox, and never see the credentials.{" "}
              {mayRegister && (
                <>
                  Register them here, or with <code>cuebus api add</code>.
                </>
              )}
            </p>
          </Empty>
        )}
      </div>
    </>
  );
}

function Registered({ api }: { api: Api }): VNode {
  const [isAsking, setAsking] = useState(false);
  const { name, kind = "", description, operationCount = 0, oauth, managed, userCredentials = "" } = api;
  const [signingIn, mayRegister] = [useAction(), useMayRegister() && !managed];
  const remove = (): Promise<unknown> => change("RegistryService", "deleteApi", { name }).catch(unlessGone);
  const facts = [
    kind !== "API_KIND_HOST" && counted(operationCount, "operation"),
    credentialsOf(api),
    USER_POLICIES[userCredentials],
    managed && "managed by the service's operator",
  ];
  return (
    <article class="item">
      <div>
        <h2>
          {name} <span class="badge">{KINDS[kind] ?? wordsOf(kind, "API_KIND_")}</span>
        </h2>
        {description && <p class="prose">{visible(description)}</p>}
        <p class="mono muted">{visible(addressOf(api))}</p>
        <span class="muted">
          {facts.filter(Boolean).join(" · ")} · registered <Ago time={api.registerTime} />
        </span>
        <Skipped api={api} />
        <Unauthorized api={api} />
        <Problem error={signingIn.error} />
      </div>
      {mayRegister && (
        <footer class="choices">
          {oauth?.signedIn && (
            <Button onClick={() => signingIn.run(() => leaveToSignIn({ name }))}>Sign in again</Button>
          )}
          <Button onClick={() => setAsking(true)}>Remove</Button>
        </footer>
      )}
      {isAsking && (
        <Confirm title={`Remove ${name}?`} verb="Remove it" act={remove} onClose={() => setAsking(false)}>
          Its credential and its users' own are deleted too, and running tasks lose it at once.
        </Confirm>
      )}
    </article>
  );
}

function Skipped({ api: { skippedOperationCount = 0, skippedOperations = [] } }: { api: Api }): VNode | null {
  if (skippedOperationCount === 0) return null;
  const unnamed = skippedOperationCount - skippedOperations.length;
  return (
    <details>
      <summary>{counted(skippedOperationCount, "operation")} skipped</summary>
      {skippedOperations.map(({ id = "", route = "", cause = "" }) => (
        <p key={id} class="prose">
          <code>{visible(id)}</code> ({visible(route)}): {visible(cause)}
        </p>
      ))}
      {unnamed > 0 && <p class="muted">And {unnamed} more.</p>}
    </details>
  );
}

function Unauthorized({ api: { missingCredentials = [], oauth } }: { api: Api }): VNode {
  return (
    <>
      {oauth?.ended && <p class="notice bad">Its OAuth grant was revoked or has run out. Sign in again.</p>}
      {missingCredentials.map(({ place, oauth: isOAuth, operationCount = 0 }) => (
        <p key={placeOf(place)} class="notice warn">
          A credential is missing for {counted(operationCount, "operation")}:{" "}
          {isOAuth ? "OAuth" : visible(placeOf(place))}
        </p>
      ))}
    </>
  );
}

function useMayRegister(): boolean {
  const { mayChange, isBoundToUser } = useCaller();
  return mayChange && !isBoundToUser;
}
