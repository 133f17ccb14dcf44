import type { VNode } from "preact";
import { ApiError, messageOf, unlessGone } from "../api/errors.ts";
import { noteChange, rpc } from "../api/http.ts";
import type { Api, RegisterApiRequest } from "../api/json.ts";
import { leaveToSignIn } from "../api/oauth.ts";
import { visible } from "../state/format.ts";
import { Button } from "../ui/button.tsx";
import { useConsent } from "../ui/consent.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Discard, Field, Form, useEntered, type Values } from "../ui/form.tsx";
import { useAction } from "../ui/hooks.ts";
import { ClientFields, clientFrom, SecretFields, secretsFrom } from "./credential-fields.tsx";
import { useApis } from "./use-apis.ts";
import { addressOf, credentialsOf, inTermsOfForm } from "./words.ts";

export function RegisterDialog({ onClose }: { onClose(): void }): VNode {
  const action = useAction();
  const apis = useApis().value ?? [];
  const [ask, question] = useConsent();

  async function register(values: Values): Promise<void> {
    const given = requestOf(values);
    // Asked now, since someone else may have taken the name a moment ago.
    const before = (await rpc("RegistryService", "getApi", { name: given.name }).catch(unlessGone))?.api;
    if (before && !before.managed) await agreeToReplace(before, given);
    const request = { ...given, sharedSession: Boolean(given.mcpHttp && before?.sharedSession) };
    await send(request, values("flow") === "person").catch((error) => {
      throw new Error(inTermsOfForm(messageOf(error)));
    });
  }

  /** The form has said that it replaces those that it knows, which is enough unless a credential would be lost. */
  async function agreeToReplace(
    api: Api,
    { credential, moreCredentials = [], oauth }: RegisterApiRequest,
  ): Promise<void> {
    const had = (api.credentials?.length ?? 0) + (api.oauth ? 1 : 0);
    const lacksSecrets = [credential, ...moreCredentials, oauth].filter(Boolean).length < had;
    if (!lacksSecrets && apis.some(({ registerTime }) => registerTime === api.registerTime)) return;
    const text = (
      <>
        It is registered already, at <code>{visible(addressOf(api)) || "a stdio server"}</code>.{" "}
        {lacksSecrets
          ? `Its ${credentialsOf(api)} would be deleted, and calls would go without what you have not entered again.`
          : "Tasks would call the new one at once."}
      </>
    );
    await ask({ title: `Replace ${api.name}?`, verb: "Replace it", text, otherwise: `${api.name} stays as it was.` });
  }

  return (
    <Dialog title="Register an API" onClose={onClose}>
      <Form action={action} draft="api" onSubmit={register} onDone={onClose} class="stack register-api">
        <Fields apis={apis} />
        <footer>
          <Discard />
          <Button kind="primary">{action.busy ? "Registering…" : "Register"}</Button>
        </footer>
      </Form>
      {question}
    </Dialog>
  );
}

async function send(request: RegisterApiRequest, signsIn: boolean): Promise<void> {
  if (signsIn) return leaveToSignIn(request);
  try {
    await rpc("RegistryService", "registerApi", request);
    noteChange();
  } catch (error) {
    const asksForOAuth = error instanceof ApiError && error.reason === "OAUTH_REQUIRED";
    if (!asksForOAuth || !request.mcpHttp || request.credential) throw error;
    await leaveToSignIn(request);
  }
}

function Fields({ apis }: { apis: Api[] }): VNode {
  const [name, chosenKind, chosenFlow] = [useEntered("name").trim(), useEntered("kind"), useEntered("flow")];
  const kind = chosenKind || "openapi";
  const isMcp = kind === "mcpHttp";
  const flow = chosenFlow === "person" && !isMcp ? "" : chosenFlow;
  const taken = apis.find((api) => api.name === name);
  return (
    <>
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
      {taken && <Taken api={taken} />}
      <Field label="URL">
        <input name="url" type="url" required autocomplete="off" />
      </Field>
      {kind === "openapi" && (
        <Field label="Server" hint="Its base address. A description behind the key needs it.">
          <input name="baseUrl" type="url" autocomplete="off" placeholder="As the description says" />
        </Field>
      )}
      <SecretFields draft="api" />
      <Field label="OAuth">
        <select name="flow">
          <option value="">{isMcp ? "Sign in if the server asks" : "None"}</option>
          <option value="service">Client credentials</option>
          {isMcp && <option value="person">Sign in</option>}
        </select>
      </Field>
      {flow && <ClientFields isService={flow === "service"} />}
      <Field label="Users' own credentials">
        <select name="users">
          <option value="">{taken ? "As it is now" : "Not taken: all tasks call with the tenant's"}</option>
          <option value="USER_CREDENTIAL_POLICY_REQUIRED">Each user must give one</option>
          <option value="USER_CREDENTIAL_POLICY_OPTIONAL">Each user may give one</option>
        </select>
      </Field>
      <p class="muted">
        For a file or a stdio server, use <code>cuebus api add</code>.
      </p>
    </>
  );
}

function Taken({ api }: { api: Api }): VNode {
  const sentences = [
    `This replaces the API that is registered as ${api.name}.`,
    (api.credentials?.length || api.oauth) && `Enter its ${credentialsOf(api)} again.`,
    api.userCredentialPlaces?.length && "Its users' own stay good only if its address stays the same.",
  ];
  return (
    <p class="notice warn" role="status">
      {api.managed
        ? `The service's operator manages ${api.name}. Only they can replace it.`
        : sentences.filter(Boolean).join(" ")}
    </p>
  );
}

function requestOf(values: Values): RegisterApiRequest {
  const [credential, ...moreCredentials] = secretsFrom(values);
  const source = { [values("kind")]: { url: values("url"), baseUrl: values("baseUrl") || undefined } };
  const userCredentials = (values("users") || undefined) as Api["userCredentials"];
  return {
    name: values("name"),
    userCredentials,
    credential,
    moreCredentials,
    oauth: values("flow") ? clientFrom(values) : undefined,
    ...source,
  };
}
