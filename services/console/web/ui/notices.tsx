import type { VNode } from "preact";
import { visible } from "../state/format.ts";
import { currentNotices, dismiss } from "./announce.ts";
import { Button } from "./button.tsx";
import { useOnEvent } from "./hooks.ts";

export function Notices(): VNode {
  const notices = useOnEvent("noticechange", currentNotices);
  return (
    <div class="notices" aria-live="polite">
      {notices.map((notice) => (
        <div key={`${notice.text} ${notice.link?.href}`} class={`notice ${notice.tone}`}>
          <p role={notice.tone === "bad" ? "alert" : undefined}>
            {visible(notice.text)}{" "}
            {notice.link && (
              <a href={notice.link.href} onClick={() => dismiss(notice)}>
                {notice.link.label}
              </a>
            )}
          </p>
          <Button decides kind="quiet" label="Dismiss" onClick={() => dismiss(notice)}>
            ✕
          </Button>
        </div>
      ))}
    </div>
  );
}
