import { CuebusError } from "@cuebus/system";

const MAX_URL_LENGTH = 8_192;

/** A URL that a person or a server gave. It is not repeated in an error, since it may hold a password. */
export function httpUrl(text: string, what: string): URL {
  if (text.length > MAX_URL_LENGTH) throw invalidApi(`The ${what} is longer than ${MAX_URL_LENGTH} characters.`);
  const url = URL.parse(text.trim());
  if (!url || !/^https?:$/.test(url.protocol)) throw invalidApi(`The ${what} must start with http:// or https://.`);
  if (url.username || url.password) throw invalidApi(`The ${what} holds a login. Give that as the credential instead.`);
  return url;
}

export function invalidApi(text: string): CuebusError {
  return new CuebusError("invalid", "INVALID_API", text);
}
