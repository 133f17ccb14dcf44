// The one durable consumer that a role's workers share. Its `ack_wait` is the lease.
import type { Logger } from "@cuebus/system";
import { AckPolicy, type Consumer, JetStreamApiCodes, JetStreamApiError } from "@nats-io/jetstream";
import { millis, nanos, RequestError } from "@nats-io/transport-node";
import { subjectOf } from "../address.ts";
import type { Link } from "../nats/link.ts";
import { MAIL } from "../nats/stream-rules.ts";

const ROLL_CALL_MS = 1_000;

export interface ConsumerOptions {
  role: string;
  leaseMs: number;
  log: Logger;
}

const leaseSubject = (role: string, leaseMs: number): string => subjectOf("lease", role, String(Math.round(leaseMs)));

/** Says that a worker relies on a lease this long, until the function that is returned is called. */
export function relyOnLease({ connection }: Link, { role, leaseMs }: ConsumerOptions): () => void {
  const callback = (error: unknown, message: { respond(): boolean }): void => void (error || message.respond());
  const subscription = connection.subscribe(leaseSubject(role, leaseMs), { queue: "workers", callback });
  return () => subscription.unsubscribe();
}

/**
 * Makes the consumer if there is none. The mail outlives it, so nothing is lost with one that was deleted.
 * Each worker renews by its own setting, so the lease is the longest that any running worker relies on.
 */
export async function ensureConsumer(
  link: Link,
  options: ConsumerOptions,
): Promise<{ consumer: Consumer; isNew: boolean }> {
  const { manager, jetstream } = link;
  const { role, leaseMs, log } = options;
  // The defaults would cap the running actors, and strand a message after some deliveries.
  const config = { ack_wait: nanos(leaseMs), max_ack_pending: -1, max_deliver: -1 };
  const found = await manager.consumers.info(MAIL, role).catch((error) => {
    if (error instanceof JetStreamApiError && error.code === JetStreamApiCodes.ConsumerNotFound) return undefined;
    throw error;
  });
  if (!found) {
    const filter_subject = `${subjectOf("mail", role)}.>`;
    const made = await manager.consumers.add(MAIL, {
      ...config,
      durable_name: role,
      filter_subject,
      ack_policy: AckPolicy.Explicit,
    });
    return { consumer: jetstream.consumers.getConsumerFromInfo(made), isNew: true };
  }
  const inForce = millis(found.config.ack_wait ?? 0);
  if (inForce < leaseMs || (inForce > leaseMs && !(await isReliedOn(link, role, inForce)))) {
    await manager.consumers.update(MAIL, role, config);
    log.info({ fromMs: inForce, toMs: leaseMs }, "the role's lease has changed");
  }
  return { consumer: jetstream.consumers.getConsumerFromInfo(found), isNew: false };
}

/** A worker that is too busy to answer is still there. */
function isReliedOn({ connection }: Link, role: string, leaseMs: number): Promise<boolean> {
  return connection.request(leaseSubject(role, leaseMs), undefined, { timeout: ROLL_CALL_MS }).then(
    () => true,
    (error) => !(error instanceof RequestError && error.isNoResponders()),
  );
}
