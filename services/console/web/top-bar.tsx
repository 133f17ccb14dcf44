import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { signOut } from "./api/session.ts";
import type { Section } from "./sections.tsx";
import { Button } from "./ui/button.tsx";
import { useCaller } from "./ui/caller.ts";
import { ThemeChoice } from "./ui/theme.tsx";

/** In a narrow window, all but the first two sections fold into a menu. */
export function TopBar({ sections, path }: { sections: Section[]; path: string }): VNode {
  const { key, mayChange } = useCaller();
  const [isOpen, setOpen] = useState(false);
  useEffect(() => setOpen(false), [path]);
  const who = key.id && [key.tenantId, key.user, key.agent, !mayChange && "read only"].filter(Boolean).join(" · ");
  return (
    <header class={`top ${isOpen ? "open" : ""}`}>
      <button type="button" class="button skip" onClick={() => document.querySelector("main")?.focus()}>
        Skip to the page
      </button>
      <a class="brand" href="#/tasks" aria-label="cuebus">
        <img src="console/icon.svg" alt="" />
        <span>cuebus</span>
      </a>
      <button type="button" class="button quiet menu" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        Menu
      </button>
      <nav aria-label="Sections">
        {sections.map(({ id, label, Count }) => (
          <a key={id} href={`#/${id}`} aria-current={path.split("/")[1] === id ? "page" : undefined}>
            {label}
            {Count && <Count />}
          </a>
        ))}
      </nav>
      <div class="account">
        <span class="who" title={who}>
          {who}
        </span>
        <ThemeChoice />
        <Button kind="quiet" onClick={() => signOut()}>
          Sign out
        </Button>
      </div>
    </header>
  );
}
