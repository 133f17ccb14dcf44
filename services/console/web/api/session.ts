// The key travels only in a header that this page sets. With no cookie, another site has nothing to ride on.
//
// Each tab holds its own key. The tabs of one key also hold the same pass, which is good while local storage has it.
// To sign out takes it from there, so even a tab that was asleep or on another site finds that it is out.
import { checksum } from "../state/checksum.ts";

const KEY = "cuebus.key";
const PASS = "cuebus.pass";
const ELSEWHERE = "This key was signed out in another tab.";

export interface Session {
  key?: string;
  /** Why the last one ended, unless the person ended it here. */
  notice?: string;
}

/** Too short a sum to test a guess of the key against. */
const passItem = (key: string): string => `${PASS}.${checksum(key) >>> 16}`;

let session: Session = {};

export const currentSession = (): Session => session;

export function resumeSession(): void {
  const key = sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
  const pass = sessionStorage.getItem(PASS);
  if (!key) return;
  if (pass === null || pass === localStorage.getItem(passItem(key))) begin(key);
  else leave(ELSEWHERE);
}

export function signIn(key: string, remember: boolean): void {
  clearTab();
  if (remember) localStorage.setItem(KEY, key);
  begin(key);
}

/** In every tab that has this key. Another key that is remembered stays. */
export function signOut(notice?: string): void {
  if (session.key === undefined) return;
  if (localStorage.getItem(KEY) === session.key) localStorage.removeItem(KEY);
  localStorage.removeItem(passItem(session.key));
  leave(notice);
}

/** Settles as `work` does, or never once the session has ended: nothing that waits for it goes on under the next key. */
export function inSession<T>(work: Promise<T>): Promise<T> {
  const begun = session;
  return work.finally(() => (session === begun ? undefined : new Promise(() => {})));
}

/** For what a module keeps in memory. */
export const onSessionChange = (forget: () => void): void => addEventListener("sessionchange", forget);

function begin(key: string): void {
  const pass = localStorage.getItem(passItem(key)) ?? crypto.getRandomValues(new Uint32Array(1)).join();
  localStorage.setItem(passItem(key), pass);
  sessionStorage.setItem(PASS, pass);
  sessionStorage.setItem(KEY, key);
  change({ key });
}

function leave(notice: string | undefined): void {
  clearTab();
  // The query holds what was typed into filters.
  history.replaceState(null, "", location.pathname + location.hash.replace(/\?.*/s, ""));
  change({ notice });
}

function clearTab(): void {
  for (const item of Object.keys(sessionStorage)) if (item.startsWith("cuebus")) sessionStorage.removeItem(item);
}

function change(next: Session): void {
  session = next;
  dispatchEvent(new Event("sessionchange"));
}

addEventListener("storage", ({ key: item, newValue, storageArea }) => {
  if (!session.key || storageArea !== localStorage || (item !== null && item !== passItem(session.key))) return;
  if (newValue === null) leave(ELSEWHERE);
  // Two tabs began at once, and each wrote a pass.
  else sessionStorage.setItem(PASS, localStorage.getItem(passItem(session.key)) ?? "");
});

addEventListener("pageshow", ({ persisted }) => {
  if (!persisted || !session.key) return;
  if (sessionStorage.getItem(KEY) !== session.key) location.reload();
  else if (sessionStorage.getItem(PASS) !== localStorage.getItem(passItem(session.key))) leave(ELSEWHERE);
});
