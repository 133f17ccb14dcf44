import { z } from "zod";

/** One token of a subject. Anything wider could be a wildcard, which would read other actors' journals. */
const TOKEN = /^[A-Za-z0-9_-]{1,64}$/;
export const Token = z.string().regex(TOKEN);

/** A task and its follow-ups. Blobs are shared, and journals point at each other, only within one. */
export interface ThreadKey {
  tenant: string;
  thread: string;
}

export interface TaskKey extends ThreadKey {
  task: string;
}

export interface ActorKey extends TaskKey {
  actor: string;
}

/** The role says which workers serve the actor's mailbox. */
export interface Address extends ActorKey {
  role: string;
}

function checkedToken(token: string): string {
  if (typeof token !== "string" || !TOKEN.test(token))
    throw new Error(`Not a subject token: ${JSON.stringify(token.slice(0, 80))}`);
  return token;
}

export function subjectOf(kind: string, ...tokens: string[]): string {
  return ["cuebus", kind, ...tokens.map(checkedToken)].join(".");
}

export function mailSubject({ role, tenant, thread, task, actor }: Address): string {
  return subjectOf("mail", role, tenant, thread, task, actor);
}

const MailSubject = z.tuple([z.literal("cuebus"), z.literal("mail"), Token, Token, Token, Token, Token]);

export function addressOf(subject: string): Address {
  const [, , role, tenant, thread, task, actor] = MailSubject.parse(subject.split("."));
  return { role, tenant, thread, task, actor };
}

/** The journals of a task, of a tenant, or with neither all there are. With `actor`, only those of that name. */
export type JournalKey = (TaskKey | { tenant: string | undefined; task?: never }) & { actor?: string };

/** `live` announces what `log` has stored. */
export function journalSubject(kind: "log" | "live", key: JournalKey): string {
  const actor = key.actor === undefined ? "*" : checkedToken(key.actor);
  if (key.tenant === undefined) return `${subjectOf(kind)}.*.*.*.${actor}`;
  if (key.task === undefined) return `${subjectOf(kind, key.tenant)}.*.*.${actor}`;
  return `${subjectOf(kind, key.tenant, key.thread, key.task)}.${actor}`;
}
