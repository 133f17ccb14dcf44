// Names for operations that every provider takes: 64 letters, digits, hyphens and underscores, from a letter on.
import { hash } from "node:crypto";
import type { OperationRef } from "@cuebus/protocol";

const MAX_CHARS = 64;
const DIGEST_CHARS = 8;

type Named = Pick<OperationRef, "api" | "operation">;

function plainName({ api, operation }: Named): string {
  const name = `${api}_${operation}`.replace(/[^\w-]+/g, "_");
  return /^[A-Za-z]/.test(name) ? name : `api_${name}`;
}

/** `shop_getOrder`. One that is too long, is `taken`, or would be another's too, ends in a digest. No order matters. */
export function functionNames(operations: Named[], taken: ReadonlySet<string>): string[] {
  const alike = Map.groupBy(operations, plainName);
  return operations.map((operation) => {
    const plain = plainName(operation);
    if (plain.length <= MAX_CHARS && !taken.has(plain) && alike.get(plain)?.length === 1) return plain;
    for (let attempt = 0; ; attempt++) {
      const digest = hash("sha256", JSON.stringify([operation.api, operation.operation, attempt]));
      const name = `${plain.slice(0, MAX_CHARS - DIGEST_CHARS - 1)}_${digest.slice(0, DIGEST_CHARS)}`;
      if (!taken.has(name) && !alike.has(name)) return name;
    }
  });
}
