import { onSessionChange } from "../api/session.ts";

export interface Notice {
  text: string;
  tone: "good" | "bad";
  link?: { label: string; href: string };
}

let notices: Notice[] = [];

export const currentNotices = (): Notice[] => notices;

/** Says how something ended whose form or page has gone. It stays until it is dismissed. */
export function announce(text: string, tone: Notice["tone"] = "good", link?: Notice["link"]): Notice {
  const isOther = (notice: Notice): boolean => notice.text !== text || notice.link?.href !== link?.href;
  const added = { text, tone, link };
  show([...notices.filter(isOther), added]);
  return added;
}

export const dismiss = (notice: Notice): void => show(notices.filter((other) => other !== notice));

function show(next: Notice[]): void {
  notices = next;
  dispatchEvent(new Event("noticechange"));
}

onSessionChange(() => show([]));
