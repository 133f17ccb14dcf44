// Secrets that the gateway gives once. They are held in memory alone, until the person is done or the session ends.
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { onSessionChange } from "../api/session.ts";
import { CopyButton } from "../reading/copy.tsx";
import { visible } from "../state/format.ts";
import { announce, currentNotices, dismiss } from "./announce.ts";
import { Button } from "./button.tsx";
import { useOnEvent } from "./hooks.ts";

interface Secret {
  /** The section that shows it. */
  page: "keys" | "webhooks";
  /** Of the key or webhook. */
  id: string;
  title: string;
  text: string;
  /** Its page was left while it was on show, and whoever comes back may be someone else. */
  isCovered?: boolean;
}

let secrets: Secret[] = [];

const askFirst = (event: Event): void => event.preventDefault();

function hold(next: Secret[]): void {
  secrets = next;
  if (secrets.length > 0) addEventListener("beforeunload", askFirst);
  else removeEventListener("beforeunload", askFirst);
  dispatchEvent(new Event("secretchange"));
}

onSessionChange(() => hold([]));

export function showSecret(secret: Secret): void {
  hold([secret, ...secrets]);
  const href = `#/${secret.page}`;
  if (!location.hash.startsWith(href)) announce(`${secret.title} is ready.`, "good", { label: "See its secret", href });
}

export const forgetSecret = (id: string | undefined): void => hold(secrets.filter((secret) => secret.id !== id));

/** They stand in the page, not in a dialog, which Esc would close. */
export function Secrets({ page }: Pick<Secret, "page">): VNode {
  const held = useOnEvent("secretchange", () => secrets).filter((secret) => secret.page === page);
  useEffect(() => {
    for (const notice of currentNotices()) if (notice.link?.href === `#/${page}`) dismiss(notice);
    return () => hold(secrets.map((secret) => (secret.page === page ? { ...secret, isCovered: true } : secret)));
  }, [page]);
  return (
    <>
      {held.map((secret) => (
        <SecretCard key={secret.id} secret={secret} />
      ))}
    </>
  );
}

function SecretCard({ secret }: { secret: Secret }): VNode {
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    // After the dialog that closes has given the focus back.
    const timer = setTimeout(() => secret.isCovered || card.current?.focus());
    return () => clearTimeout(timer);
  }, [secret.isCovered]);
  const uncover = (): void => hold(secrets.map((one) => (one === secret ? { ...one, isCovered: false } : one)));
  return (
    <section ref={card} class="card padded secret" tabIndex={-1} aria-label={`Secret of ${secret.id}`}>
      <h2>{visible(secret.title)}</h2>
      <p class="muted">Keep its secret now. It is shown this once, and a reload or signing out loses it.</p>
      {!secret.isCovered && <code class="whole">{secret.text}</code>}
      <footer>
        {secret.isCovered ? <Button onClick={uncover}>Show the secret</Button> : <CopyButton text={secret.text} />}
        <Button decides onClick={() => forgetSecret(secret.id)}>
          Done
        </Button>
      </footer>
    </section>
  );
}
