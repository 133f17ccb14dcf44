import { CuebusError } from "@cuebus/system";
import type { JetStreamAccountStats } from "@nats-io/jetstream";

/** What an account allows streams with some number of copies. Bytes are those of one copy, and Infinity is no limit. */
export interface Allowance {
  used: number;
  limit: number;
  streamLimit: number;
  needsSizes: boolean;
}

export function allowanceOf(account: JetStreamAccountStats, copies: number): Allowance {
  const tiers: Record<string, Pick<JetStreamAccountStats, "storage" | "limits"> | undefined> = { ...account.tiers };
  const isTiered = Object.keys(tiers).length > 0;
  const tier = isTiered ? tiers[`R${copies}`] : account;
  if (!tier) {
    const text = `The NATS account has no tier R${copies}, only ${Object.keys(tiers).join(" and ")}.`;
    throw new CuebusError("misconfigured", "BUS_REFUSED", `${text} Set CUEBUS_NATS_REPLICAS to match one.`);
  }
  const { max_storage, storage_max_stream_bytes, max_bytes_required } = tier.limits;
  return {
    used: tier.storage / copies,
    // A tier's limit is for one copy, and an account's is for all.
    limit: max_storage < 0 ? Number.POSITIVE_INFINITY : max_storage / (isTiered ? 1 : copies),
    streamLimit: storage_max_stream_bytes > 0 ? storage_max_stream_bytes : Number.POSITIVE_INFINITY,
    needsSizes: Boolean(max_bytes_required),
  };
}
