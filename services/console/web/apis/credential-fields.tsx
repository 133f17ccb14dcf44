// The fields for what an API or a remote agent is called with, and what they come to.
import type { VNode } from "preact";
import type { ApiCredential, RegisterApiRequest } from "../api/json.ts";
import { redirectUrl } from "../api/oauth.ts";
import { Button } from "../ui/button.tsx";
import { useDraft } from "../ui/drafts.ts";
import { Field, type Values } from "../ui/form.tsx";

const MAX_SECRETS = 8;
const PLACE = "bearer|basic(:.+)?|(header|query|cookie):.+";
const PLACES = "bearer, basic, basic:USER, header:NAME, query:NAME or cookie:NAME";

/** `draft` is that of the form around. */
export function SecretFields({ draft }: { draft: string }): VNode {
  const [secrets, setSecrets] = useDraft(`${draft}#secrets`, [0]);
  return (
    <>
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
    </>
  );
}

export function ClientFields({ isService }: { isService: boolean }): VNode {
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

export function secretsFrom(values: Values): ApiCredential[] {
  const given = [...Array(MAX_SECRETS).keys()].filter((at) => values(`secret${at}`));
  return given.map((at) => credentialOf(values(`secret${at}`), values(`place${at}`)));
}

export function clientFrom(values: Values): RegisterApiRequest["oauth"] {
  return {
    clientId: values("clientId"),
    clientSecret: values("clientSecret"),
    tokenUrl: values("tokenUrl"),
    issuer: values("issuer"),
    scopes: values("scopes").split(/\s+/).filter(Boolean),
    tokenParameters: Object.fromEntries(new URLSearchParams(values("tokenParameters"))),
  };
}

function credentialOf(secret: string, place: string): ApiCredential {
  const [word, ...name] = place.split(":");
  if (!word) return { secret };
  return { secret, scheme: `CREDENTIAL_SCHEME_${word.toUpperCase()}` as ApiCredential["scheme"], name: name.join(":") };
}
