import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { ApiError } from "../api/errors.ts";
import { rpc } from "../api/http.ts";
import type { ApiCredential, RegisterApiRequest } from "../api/json.ts";
import { leaveToSignIn, redirectUrl } from "../api/oauth.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field, Form, type Values } from "../ui/form.tsx";
import { useAction } from "../ui/hooks.ts";

const MAX_SECRETS = 8;
const PLACE = "(bearer|basic)(:.+)?|(header|query|cookie):.+";

export function RegisterDialog({ onDone, onClose }: { onDone(): void; onClose(): void }): VNode {
  const action = useAction();
  const [kind, setKind] = useState("openapi");
  const [chosen, setFlow] = useState("");
  const [secrets, setSecrets] = useState([0]);
  const isMcp = kind === "mcpHttp";
  const flow = chosen === "person" && !isMcp ? "" : chosen;

  async function register(values: Values): Promise<void> {
    const request = requestOf(values, secrets);
    if (flow === "person") return leaveToSignIn(request);
    try {
      await rpc("RegistryService", "registerApi", request);
    } catch (error) {
      const asksForOAuth = error instanceof ApiError && error.reason === "OAUTH_REQUIRED";
      if (asksForOAuth && isMcp && !request.credential) return leaveToSignIn(request);
      throw error;
    }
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
            <select name="kind" onChange={({ currentTarget }) => setKind(currentTarget.value)}>
              <option value="openapi">OpenAPI description</option>
              <option value="mcpHttp">MCP server</option>
              <option value="host">Git or package host</option>
            </select>
          </Field>
        </div>
        <Field label="URL">
          <input name="url" type="url" required autocomplete="off" />
        </Field>
        {kind === "openapi" && (
          <Field label="Server" hint="The base address that its calls and secrets go to">
            <input name="baseUrl" type="url" autocomplete="off" placeholder="As the description says" />
          </Field>
        )}
        {secrets.map((at) => (
          <div class="columns" key={at}>
            <Field label={at === 0 ? "Secret" : `Secret ${at + 1}`} hint="Never shown again">
              <input name={`secret${at}`} type="password" autocomplete="new-password" placeholder="None" />
            </Field>
            <Field label="Sent as" hint="Such as header:X-Key">
              <input name={`place${at}`} pattern={PLACE} autocomplete="off" placeholder="As the API says" />
            </Field>
          </div>
        ))}
        {secrets.length < MAX_SECRETS && (
          <p>
            <Button kind="link" onClick={() => setSecrets([...secrets, secrets.length])}>
              Add another secret
            </Button>
          </p>
        )}
        <Field label="OAuth">
          <select name="flow" value={flow} onChange={({ currentTarget }) => setFlow(currentTarget.value)}>
            <option value="">{isMcp ? "Sign in if the server asks" : "None"}</option>
            <option value="service">Client credentials</option>
            {isMcp && <option value="person">Sign in</option>}
          </select>
        </Field>
        {flow && <ClientFields isService={flow === "service"} />}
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

function ClientFields({ isService }: { isService: boolean }): VNode {
  const asSaid = "As the API says";
  return (
    <>
      <div class="columns">
        <Field label="Client id">
          <input
            name="clientId"
            required={isService}
            autocomplete="off"
            placeholder={isService ? "" : "A new client"}
          />
        </Field>
        <Field label="Client secret">
          <input name="clientSecret" type="password" required={isService} autocomplete="new-password" />
        </Field>
      </div>
      <div class="columns">
        <Field label={isService ? "Token URL" : "Issuer"}>
          <input name={isService ? "tokenUrl" : "issuer"} type="url" placeholder={asSaid} />
        </Field>
        <Field label="Scopes" hint="With spaces between">
          <input name="scopes" autocomplete="off" placeholder={asSaid} />
        </Field>
      </div>
      {isService ? (
        <Field label="Token parameters" hint="Such as audience=…, with & between">
          <input name="tokenParameters" autocomplete="off" placeholder="None" />
        </Field>
      ) : (
        <p class="muted">
          A client of your own must allow the redirect to <code>{redirectUrl()}</code>.
        </p>
      )}
    </>
  );
}

function requestOf(values: Values, secrets: number[]): RegisterApiRequest {
  const given = secrets.filter((at) => values(`secret${at}`));
  const [credential, ...moreCredentials] = given.map((at) => credentialOf(values(`secret${at}`), values(`place${at}`)));
  const oauth = {
    clientId: values("clientId"),
    clientSecret: values("clientSecret"),
    tokenUrl: values("tokenUrl"),
    issuer: values("issuer"),
    scopes: values("scopes").split(/\s+/).filter(Boolean),
    tokenParameters: Object.fromEntries(new URLSearchParams(values("tokenParameters"))),
  };
  const source = { [values("kind")]: { url: values("url"), baseUrl: values("baseUrl") || undefined } };
  return { name: values("name"), credential, moreCredentials, oauth: values("flow") ? oauth : undefined, ...source };
}

function credentialOf(secret: string, place: string): ApiCredential {
  const [word, ...name] = place.split(":");
  if (!word) return { secret };
  return { secret, scheme: `CREDENTIAL_SCHEME_${word.toUpperCase()}` as ApiCredential["scheme"], name: name.join(":") };
}
