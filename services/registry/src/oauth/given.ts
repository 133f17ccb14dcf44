import type { GivenClient } from "@cuebus/registry";
import { httpUrl } from "../urls.ts";
import { failed } from "./fetch.ts";

const MAX_LENGTH = 16_384;
const OWN_FIELDS = ["grant_type", "client_id", "client_secret", "scope"];

export interface CheckedClient {
  id: string | undefined;
  secret: string | undefined;
  scopes: string[] | undefined;
  issuer: URL | undefined;
}

/** What a person gave of an OAuth client, less the white space that comes with pasting. */
export function checkGivenClient(given: GivenClient): CheckedClient {
  const [id, secret] = [given.clientId?.trim() || undefined, given.clientSecret?.trim() || undefined];
  if (JSON.stringify(given).length > MAX_LENGTH) throw failed(`An OAuth client has at most ${MAX_LENGTH} characters.`);
  if (/[\p{Cc}\p{Cs}]/u.test(`${id}${secret}`)) throw failed("The client's id or secret holds a control character.");
  if (secret && !id) throw failed("A client's secret goes with its id.");
  const own = OWN_FIELDS.find((name) => Object.hasOwn(given.tokenParameters ?? {}, name));
  if (own) throw failed(`The registry sets the token parameter ${own} itself.`);
  const scopes = given.scopes?.length ? given.scopes.flatMap((text) => text.split(/\s+/)).filter(Boolean) : undefined;
  return { id, secret, scopes, issuer: given.issuer === undefined ? undefined : httpUrl(given.issuer, "issuer") };
}
