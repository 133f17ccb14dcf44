import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { change, readPages, rpc } from "../api/http.ts";
import type { Api } from "../api/json.ts";
import { counted, visible, wordsOf } from "../state/format.ts";
import { useCaller } from "../ui/caller.ts";
import { useAction, useLoad, useTitle } from "../ui/hooks.ts";
import { Ago, Awaiting, Button, Confirm, Dialog, Empty, Field, Form, Problem, type Values } from "../ui/parts.tsx";

const KINDS: Record<string, string> = {
  API_KIND_OPENAPI: "OpenAPI",
  API_KIND_MCP_HTTP: "MCP",
  API_KIND_MCP_STDIO: "MCP, stdio",
  API_KIND_HOST: "Host",
};

export function ApisPage(): VNode {
  const mayRegister = useMayRegister();
  const [isAdding, setAdding] = useState(false);
  const loaded = useLoad(async (signal) => {
    const pages = await readPages((pageToken) => rpc("RegistryService", "listApis", { pageToken }, { signal }));
    return pages.flatMap((page) => page.apis ?? []);
  }, "");
  useTitle("APIs");
  if (!loaded.value) return <Awaiting loaded={loaded} what="the APIs" />;
  return (
    <div class="page narrow">
      <header class="page-head">
        <h1>APIs</h1>
        {mayRegister && <Button onClick={() => setAdding(true)}>Register an API</Button>}
      </header>
      <Problem error={loaded.error} />
      <div class="card">
        {loaded.value.map((api) => (
          <Registered key={api.name} api={api} onDone={loaded.reload} />
        ))}
        {loaded.value.length === 0 && (
          <Empty title="No APIs are registered">
            <p>
              Tasks call OpenAPI services and MCP servers from their sandbox, and never see the credentials. Register
              them here, or with <code>cuebus api add</code>.
            </p>
          </Empty>
        )}
      </div>
      {isAdding && <RegisterDialog onDone={loaded.reload} onClose={() => setAdding(false)} />}
    </div>
  );
}

function Registered({ api, onDone }: { api: Api; onDone(): void }): VNode {
  const [isAsking, setAsking] = useState(false);
  const { name, kind = "", description, urls = [], command, operationCount = 0, credentialScheme } = api;
  const remove = (): Promise<void> => change("RegistryService", "deleteApi", { name }).then(onDone);
  const facts = [
    kind !== "API_KIND_HOST" && counted(operationCount, "operation"),
    credentialScheme ? `${wordsOf(credentialScheme, "CREDENTIAL_SCHEME_")} credential` : "no credential",
  ];
  return (
    <article class="item">
      <div>
        <h2>
          {name} <span class="badge">{KINDS[kind] ?? wordsOf(kind, "API_KIND_")}</span>
        </h2>
        {description && <p class="prose">{visible(description)}</p>}
        <p class="mono muted">{visible(command || urls.join(" "))}</p>
        <span class="muted">
          {facts.filter(Boolean).join(" · ")} · registered <Ago time={api.registerTime} />
        </span>
        <Skipped api={api} />
      </div>
      {useMayRegister() && <Button onClick={() => setAsking(true)}>Remove</Button>}
      {isAsking && (
        <Confirm title={`Remove ${name}?`} verb="Remove it" act={remove} onClose={() => setAsking(false)}>
          Its credential is deleted too, and running tasks lose it at once.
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

function RegisterDialog({ onDone, onClose }: { onDone(): void; onClose(): void }): VNode {
  const action = useAction();
  async function register(values: Values): Promise<void> {
    const credential = values("secret") ? { secret: values("secret") } : undefined;
    const baseUrl = values("kind") === "openapi" ? values("baseUrl") : undefined;
    const source = { [values("kind")]: { url: values("url"), baseUrl } };
    await rpc("RegistryService", "registerApi", { name: values("name"), credential, ...source });
    onDone();
    onClose();
  }
  return (
    <Dialog title="Register an API" onClose={onClose}>
      <Form action={action} onSubmit={register} class="stack">
        <div class="columns">
          <Field label="Name">
            <input name="name" required maxLength={64} autocomplete="off" />
          </Field>
          <Field label="Kind">
            <select name="kind">
              <option value="openapi">OpenAPI description</option>
              <option value="mcpHttp">MCP server</option>
              <option value="host">Git or package host</option>
            </select>
          </Field>
        </div>
        <Field label="URL">
          <input name="url" type="url" required />
        </Field>
        <Field label="Server" hint="For a description: the base URL that its calls and the secret go to">
          <input name="baseUrl" type="url" placeholder="As the description says" />
        </Field>
        <Field label="Secret" hint="Stored encrypted, and never shown again">
          <input name="secret" type="password" autocomplete="new-password" placeholder="None" />
        </Field>
        <p class="muted">
          It replaces an API of the same name. For a file or a stdio server, use <code>cuebus api add</code>.
        </p>
        <footer>
          <Button kind="primary">{action.busy ? "Registering…" : "Register"}</Button>
        </footer>
      </Form>
    </Dialog>
  );
}

function useMayRegister(): boolean {
  const { mayChange, isBoundToUser } = useCaller();
  return mayChange && !isBoundToUser;
}
