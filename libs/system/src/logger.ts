import { createRequire } from "node:module";
import type { DestinationStream, LevelWithSilent, Logger } from "pino";

export type { Logger };

/** Anything shorter is a placeholder such as "none", and masking it would garble ordinary words. */
const MIN_SECRET_LENGTH = 8;

export interface LoggerOptions {
  level: LevelWithSilent;
  /** Read for every line, so secrets that are learned later are masked too. */
  secrets?: Iterable<string | undefined>;
  /** Standard error by default. */
  output?: DestinationStream;
}

export function maskSecrets(text: string, secrets: Iterable<string | undefined>): string {
  let masked = text;
  for (const secret of secrets) {
    if (secret === undefined || secret.length < MIN_SECRET_LENGTH) continue;
    masked = masked.replaceAll(secret, "[secret]").replaceAll(JSON.stringify(secret).slice(1, -1), "[secret]");
  }
  return masked;
}

/** Masks the finished line, because a secret can sit in any field, such as a provider's error text. */
export function createLogger({ level, secrets = [], output }: LoggerOptions): Logger {
  // Loaded here, because most commands import this package and log nothing.
  const pino: typeof import("pino") = createRequire(import.meta.url)("pino");
  return pino(
    { level, hooks: { streamWrite: (line) => maskSecrets(line, secrets) } },
    output ?? pino.destination({ fd: 2, sync: true }),
  );
}
