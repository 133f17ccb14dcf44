// The key travels only in a header that this page sets. With no cookie, another site has nothing to ride on.
const ITEM = "cuebus.key";

export interface Session {
  key?: string;
  /** Why the last one ended, if the gateway ended it. */
  notice?: string;
}

const stored = sessionStorage.getItem(ITEM) ?? localStorage.getItem(ITEM);
let session: Session = stored ? { key: stored } : {};

export const currentSession = (): Session => session;

export function signIn(key: string, remember: boolean): void {
  (remember ? localStorage : sessionStorage).setItem(ITEM, key);
  change({ key });
}

export function signOut(notice?: string): void {
  sessionStorage.removeItem(ITEM);
  localStorage.removeItem(ITEM);
  change({ notice });
}

function change(next: Session): void {
  session = next;
  dispatchEvent(new Event("sessionchange"));
}
