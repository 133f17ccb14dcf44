import type { ApiRecord } from "@cuebus/registry";
import { CuebusError } from "@cuebus/system";
import { LRUCache } from "lru-cache";
import { type Credential, secretsOf } from "./credentials.ts";
import { KnownSecrets } from "./known-secrets.ts";
import { MIN_SECRET_LENGTH } from "./spellings.ts";
import { type Sealed, Vault } from "./vault.ts";

/** Shorter texts are not masked even in their own API's replies, which they would garble. */
const MIN_OWN_SECRET_LENGTH = 4;

type Owner = Pick<ApiRecord, "name" | "revision">;

export interface Keys {
  credential: Credential | undefined;
  env: Record<string, string>;
}

/** The secrets of the deployment, and of its tenants' APIs. */
export class Keyring {
  readonly #vault: Vault;
  readonly #deployment: string[];
  readonly #opened = new LRUCache<string, Sealed>({ max: 5_000 });

  constructor(secretKey: string | undefined, others: (string | undefined)[]) {
    this.#vault = new Vault(secretKey);
    this.#deployment = [secretKey, ...others].flatMap((secret) => secret?.split(/[\r\n]+/) ?? []);
  }

  seal(tenant: string, api: Owner, { credential, env }: Keys): string | undefined {
    if (!credential && Object.keys(env).length === 0) return undefined;
    return this.#vault.seal({ secret: credential?.secret, env }, ownerOf(tenant, api));
  }

  open(tenant: string, api: ApiRecord): Keys {
    if (api.sealed === undefined) return { credential: undefined, env: {} };
    const owner = ownerOf(tenant, api);
    const opened = this.#opened.get(owner) ?? this.#vault.open(api.sealed, owner);
    this.#opened.set(owner, opened);
    const { secret, env = {} } = opened;
    return { credential: api.credential && secret !== undefined ? { ...api.credential, secret } : undefined, env };
  }

  /** Other tenants' secrets are left out: being stopped would confirm a guess at one. */
  knownTo(tenant: string, apis: ApiRecord[]): KnownSecrets {
    const secrets = [...this.#deployment, ...apis.flatMap((api) => this.#secretsOf(tenant, api))];
    return new KnownSecrets(secrets.filter((secret) => secret.length >= MIN_SECRET_LENGTH));
  }

  #secretsOf(tenant: string, api: ApiRecord): string[] {
    try {
      const { credential } = this.open(tenant, api);
      return credential ? secretsOf(credential) : [];
    } catch (error) {
      // What cannot be opened is never sent, so it cannot come back. The API's own calls say what is wrong.
      if (error instanceof CuebusError) return [];
      throw error;
    }
  }
}

/** What to mask in an API's own replies, which includes a password that is too short to look for elsewhere. */
export function ownSecrets(credential: Credential | undefined): string[] {
  return credential ? secretsOf(credential).filter((secret) => secret.length >= MIN_OWN_SECRET_LENGTH) : [];
}

function ownerOf(tenant: string, { name, revision }: Owner): string {
  return `${tenant}/${name}/${revision}`;
}
