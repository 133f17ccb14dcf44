// A credential can be added to an HTTPS request only by ending its TLS here. So this service vouches for registered
// hosts, with keys that never leave its memory, and that nothing but its own sandboxes trusts.
import "reflect-metadata";
import { hash, KeyObject, webcrypto } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createSecureContext, getCACertificates, rootCertificates, type SecureContext } from "node:tls";
import { isAddress, withoutBrackets } from "@cuebus/protocol/hosts";
import { hasProxy } from "@cuebus/system/proxy";
import * as x509 from "@peculiar/x509";
import { LRUCache } from "lru-cache";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const DAY_MS = 86_400_000;
const SYSTEM_BUNDLES = ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"];

export interface Authority {
  /** Behind an outbound proxy, which may inspect TLS, with those of `NODE_EXTRA_CA_CERTS`. */
  certificate: string;
  /** The public authorities and this one, for programs that take a single file. */
  bundle: string;
  /** Of the one key in every host's certificate, as Chromium takes it. */
  keyHash: string;
  tlsFor(host: string): Promise<SecureContext>;
}

export async function createAuthority(): Promise<Authority> {
  const newKeys = (): Promise<webcrypto.CryptoKeyPair> =>
    webcrypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
  const [keys, hostKeys] = await Promise.all([newKeys(), newKeys()]);
  const terms = { signingAlgorithm: ALGORITHM, notBefore: inDays(-1), notAfter: inDays(3_650) };
  const root = await x509.X509CertificateGenerator.createSelfSigned({
    ...terms,
    name: "CN=cuebus sandbox proxy",
    keys,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  const key = KeyObject.from(hostKeys.privateKey).export({ type: "pkcs8", format: "pem" });

  async function issue(host: string): Promise<SecureContext> {
    const certificate = await x509.X509CertificateGenerator.create({
      ...terms,
      subject: "CN=registered host",
      issuer: root.subject,
      publicKey: hostKeys.publicKey,
      signingKey: keys.privateKey,
      extensions: [
        new x509.SubjectAlternativeNameExtension(namesOf(host)),
        new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
        await x509.AuthorityKeyIdentifierExtension.create(keys.publicKey),
      ],
    });
    return createSecureContext({ key, cert: certificate.toString("pem") });
  }

  const issued = new LRUCache<string, Promise<SecureContext>>({ max: 1_000, memoMethod: issue });
  const certificate = `${[root.toString("pem"), ...(hasProxy() ? getCACertificates("extra") : [])].join("\n")}\n`;
  return {
    certificate,
    bundle: `${await publicAuthorities()}\n${certificate}`,
    keyHash: hash("sha256", KeyObject.from(hostKeys.publicKey).export({ type: "spki", format: "der" }), "base64"),
    tlsFor: (host) => issued.memo(host),
  };
}

function namesOf(host: string): x509.JsonGeneralName[] {
  if (!isAddress(host)) return [{ type: "dns", value: host }];
  // Through a proxy, npm checks the certificate of any address against this name.
  return [
    { type: "ip", value: withoutBrackets(host) },
    { type: "dns", value: "localhost" },
  ];
}

const inDays = (days: number): Date => new Date(Date.now() + days * DAY_MS);

/** The system's, since an organisation may have added its own. */
function publicAuthorities(): Promise<string> {
  return Promise.any(SYSTEM_BUNDLES.map((path) => readFile(path, "utf8"))).catch(() => rootCertificates.join("\n"));
}
