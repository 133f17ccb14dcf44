// What the reader of a kind of API is given, and gives back.
import type { MissingCredential, Registration } from "@cuebus/registry";
import type { StoredCatalog } from "./catalog/stored.ts";
import type { Authorized, Service } from "./oauth/client-credentials.ts";
import type { Keys } from "./secrets/keyring.ts";

export type Request = Registration & {
  revision: string;
  /** Gives its OAuth client with tokens, if it has one. */
  authorize(service: Service): Promise<Authorized | undefined>;
};
export type SourceOf<Kind> = Extract<Registration["source"], { kind: Kind }>;

export interface ReadSource {
  title: string;
  catalog?: StoredCatalog;
  keys: Keys;
  authorized?: Authorized;
  missing?: MissingCredential[];
  /** False if its address is not one that the caller gave, so that an operator has not vouched for it. */
  isVouched?: boolean;
}
