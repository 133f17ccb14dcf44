// Signing in to a cloud with the credentials of the process. Each maker's library finds them, keeps its tokens and
// renews them in time. It is loaded at the first call that needs it.
import { once } from "node:events";
import { headOf, messageOf } from "@cuebus/system";
import { TunnelAgent } from "@cuebus/system/proxy";
import type { Cloud } from "./dialects/table.ts";
import { ModelError } from "./model-error.ts";
import type { Credentials } from "./settings.ts";

type Signer = (body: Uint8Array) => Promise<Record<string, string>>;

const SIGN_IN_TIMEOUT_MS = 60_000;

/** A token service that is down for a while must not stop every task until a person comes. */
function willPass(error: unknown): boolean {
  const { name, status, statusCode, $metadata } = Object(error);
  // Entra's list of all the ways that it could not use, of which the metadata server is one on any laptop.
  if (name === "AggregateAuthenticationError") return false;
  const code = status ?? statusCode ?? $metadata?.httpStatusCode;
  return code === 429 || code >= 500 || /ECONN|ETIMEDOUT|EAI_AGAIN|hang up|timed out|throttl/i.test(messageOf(error));
}

const CLOUDS: Record<Cloud, { title: string; open(url: URL): Promise<Signer> }> = {
  aws: {
    title: "AWS",
    async open(url) {
      const [{ defaultProvider }, { SignatureV4 }, { Hash }] = await Promise.all([
        import("@aws-sdk/credential-provider-node"),
        import("@smithy/signature-v4"),
        import("@smithy/hash-node"),
      ]);
      const [, surface, named] = /bedrock-(runtime|mantle)(?:-fips)?\.([\w-]+)\./.exec(url.hostname) ?? [];
      const region = named || process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION;
      if (!region) throw new Error("The address names no region, so set AWS_REGION");
      // Unlike the other makers' libraries, this one knows of no proxy on its way to STS or SSO.
      const clientConfig = { requestHandler: { httpsAgent: new TunnelAgent() } };
      const signer = new SignatureV4({
        service: surface === "mantle" ? "bedrock-mantle" : "bedrock",
        region,
        credentials: defaultProvider({ ignoreCache: true, clientConfig, parentClientConfig: { region } }),
        sha256: Hash.bind(null, "sha256"),
      });
      const { protocol, hostname, host, pathname: path } = url;
      return async (body) => {
        const { headers } = await signer.sign({ method: "POST", protocol, hostname, path, headers: { host }, body });
        const { host: _, ...added } = headers;
        return added;
      };
    },
  },
  google: {
    title: "Google Cloud",
    async open(url) {
      const { GoogleAuth } = await import("google-auth-library");
      // Given no project, the library would ask around for one.
      const projectId = /\/projects\/([^/]+)/.exec(url.pathname)?.[1];
      const auth = new GoogleAuth({ projectId, scopes: "https://www.googleapis.com/auth/cloud-platform" });
      return async () => Object.fromEntries(await auth.getRequestHeaders());
    },
  },
  azure: {
    title: "Microsoft Entra",
    async open(url) {
      const { DefaultAzureCredential, getBearerTokenProvider } = await import("@azure/identity");
      const domain = /azure\.(us|cn)$/.exec(url.hostname)?.[0] ?? "azure.com";
      const token = getBearerTokenProvider(
        new DefaultAzureCredential(),
        `https://cognitiveservices.${domain}/.default`,
      );
      return async () => ({ authorization: `Bearer ${await token()}` });
    },
  },
};

export function cloudCredentials(cloud: Cloud, url: URL, keySetting: string): Credentials {
  const { title, open } = CLOUDS[cloud];
  let signer: Promise<Signer> | undefined;
  const forget = () => {
    signer = undefined;
  };
  return {
    forget,
    async headersFor(body, signal) {
      // The libraries take no signal, and some of their requests have no time limit.
      const patience = AbortSignal.any([AbortSignal.timeout(SIGN_IN_TIMEOUT_MS), ...(signal ? [signal] : [])]);
      const givenUp = once(patience, "abort").then(() => Promise.reject(new Error("it timed out")));
      signer ??= open(url);
      try {
        return await Promise.race([signer.then((sign) => sign(body)), givenUp]);
      } catch (error) {
        signal?.throwIfAborted();
        forget();
        const cause = headOf(messageOf(error).replace(/\s+/g, " ").trim(), 400).replace(/\.$/, "");
        const message = `${title} gave no credentials for ${url.host}: ${cause}.`;
        if (willPass(error)) throw new ModelError("outage", message);
        throw new ModelError("auth", `${message} Log in to it, or set ${keySetting}.`);
      }
    },
  };
}
