// Light to import: every command loads it.
import { z } from "zod";

const file = (description: string) => z.string().min(1).optional().describe(description).meta({ path: true });

/** How to reach NATS, apart from its URL, and how to store there. */
export const NatsSettings = z.object({
  credentialsFile: file("A NATS credentials file (.creds) with a user's JWT and seed."),
  tlsCaFile: file("The certificates (PEM) that NATS's own must be signed by. Turns TLS on."),
  tlsCertFile: file("A client certificate (PEM) for NATS. Turns TLS on."),
  tlsKeyFile: file("The private key (PEM) of the client certificate."),
  replicas: z
    .int()
    .min(1)
    .max(5)
    .optional()
    .describe("Copies of the stored data. Default: 3 on a cluster, else 1. Given, it also changes existing streams."),
  storeLimitMb: z
    .int()
    .positive()
    .optional()
    .describe("How many MiB of data NATS can hold (one copy). New work is refused from 90% of it."),
});
export type NatsSettings = z.infer<typeof NatsSettings>;
