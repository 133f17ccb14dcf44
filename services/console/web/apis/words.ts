import type { Api } from "../api/json.ts";
import { wordsOf } from "../state/format.ts";

type Place = NonNullable<Api["credentials"]>[number];

/** As "Sent as" takes it. */
export const placeOf = ({ scheme, name }: Place = {}): string =>
  [wordsOf(scheme, "CREDENTIAL_SCHEME_"), name].filter(Boolean).join(":");

export function credentialsOf({
  credentials = [],
  oauth,
  urls = [],
}: Pick<Api, "credentials" | "oauth" | "urls">): string {
  const kinds = [
    ...credentials.map(({ scheme }) => wordsOf(scheme, "CREDENTIAL_SCHEME_")),
    ...(oauth ? ["OAuth"] : []),
  ];
  if (kinds.length === 0) {
    if (urls.some((url) => url.includes("[secret"))) return "a key in its URL";
    return urls.some((url) => url.endsWith("/…")) ? "no credential, unless in its URL" : "no credential";
  }
  const from = oauth ? ` from ${oauth.tokenOrigin}` : "";
  return `${kinds.join(", ")} credential${kinds.length > 1 ? "s" : ""}${from}`;
}

export const addressOf = ({ command, urls = [] }: Api): string => command || urls.join(" ");

const FIELDS: Record<string, string> = {
  "--base-url": "Server",
  "--auth": "Sent as",
  "--secret-env": "Secret",
  "--token-url": "Token URL",
  "--issuer": "Issuer",
  "--scope": "Scopes",
  "--client-id": "Client id",
  "--client-secret-env": "Client secret",
};

/** The registry's advice names the flags of `cuebus api add`. */
export const inTermsOfForm = (message: string): string =>
  message.replace(/(--[a-z-]+)(?: (?:VAR|ID|URL)\b)?/g, (all, flag: string) =>
    FIELDS[flag] ? `“${FIELDS[flag]}”` : all,
  );
