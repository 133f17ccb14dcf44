import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ApiError, messageOf, unlessGone } from "../api/errors.ts";
import { noteChange, rpc } from "../api/http.ts";
import type { Api, ApiCredential, RegisterApiRequest } from "../api/json.ts";
import { leaveToSignIn, redirectUrl } from "../api/oauth.ts";
import { visible } from "../state/format.ts";
import { Button } from "../ui/button.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { useDraft } from "../ui/drafts.ts";
import { Discard, Field, Form, useEntered, type Values } from "../ui/form.tsx";
import { useAction } from "../ui/hooks.ts";
import { useApis } from "./use-apis.ts";
import { addressOf, credentialsOf, inTermsOfForm } from "./words.ts";

const MAX_SECRETS = 8;
const PLACE = "bearer|basic(:.+)?|(header|query|cookie):.+";
const PLACES = "bearer, basic, basic:USER, header:NAME, query:NAME or cookie:NAME";

interface Question {
  api: Api;
  lacksSecrets: boolean;
  answer(isAgreed: boolean): void;
}

export function RegisterDialog({ onClose }: { onClose(): void }): VNode {
  const action = useAction();
  const apis = useApis().value ?? [];
  const [question, setQuestion] = useState<Question>();
  useEffect(() => () => question?.answer(false), [question]);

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
    const isAgreed = await new Promise<boolean>((answer) => setQuestion({ api, lacksSecrets, answer }));
    if (!isAgreed) throw new Error(`${api.name} stays as it was.`);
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
      {question && <ReplaceQuestion {...question} onClose={() => setQuestion(undefined)} />}
    </Dialog>
  );
}

function ReplaceQuestion({ api, lacksSecrets, answer, onClose }: Question & { onClose(): void }): VNode {
  return (
    <Confirm title={`Replace ${api.name}?`} verb="Replace it" act={async () => answer(true)} onClose={onClose}>
      It is registered already, at <code>{visible(addressOf(api)) || "a stdio server"}</code>.{" "}
      {lacksSecrets
        ? `Its ${credentialsOf(api)} would be deleted, and calls would go without what you have not entered again.`
        : "Tasks would call the new one at once."}
    </Confirm>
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
  const [secrets, setSecrets] = useDraft("api#secrets", [0]);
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
      {secrets.map((at) => (
        <div class="columns" key={at}>
          <Field label={at === 0 ? "Secret" : `Secret ${at + 1}`} hint="Never shown again">
            <input name={`secret${at}`} type="password" autocomplete="new-password" placeholder="None" />
          </Field>
          <Field label="Sent as" hint="Such as header:X-Key">
            <input
              name={`place${at}`}
              pattern={PLACE}
              title={`Give ${PLACES}.`}
              autocomplete="off"
              placeholder="As the API says"
            />
          </Field>
        </div>
      ))}
      {secrets.length < MAX_SECRETS && (
        <p>
          <small>A secret is sent as {PLACES}.</small>{" "}
          <Button kind="link" onClick={() => setSecrets([...secrets, secrets.length])}>
            Add another secret
          </Button>
        </p>
      )}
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

function requestOf(values: Values): RegisterApiRequest {
  const given = [...Array(MAX_SECRETS).keys()].filter((at) => values(`secret${at}`));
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
  const userCredentials = (values("users") || undefined) as Api["userCredentials"];
  return {
    name: values("name"),
    userCredentials,
    credential,
    moreCredentials,
    oauth: values("flow") ? oauth : undefined,
    ...source,
  };
}

function credentialOf(secret: string, place: string): ApiCredential {
  const [word, ...name] = place.split(":");
  if (!word) return { secret };
  return { secret, scheme: `CREDENTIAL_SCHEME_${word.toUpperCase()}` as ApiCredential["scheme"], name: name.join(":") };
}
