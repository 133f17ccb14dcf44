import type { VNode } from "preact";

const ITEM = "cuebus.theme";

const storedTheme = (): string => localStorage.getItem(ITEM) ?? "system";

export function applyTheme(): void {
  document.documentElement.dataset.theme = storedTheme();
}

export function ThemeChoice(): VNode {
  function choose({ currentTarget }: { currentTarget: HTMLSelectElement }): void {
    localStorage.setItem(ITEM, currentTarget.value);
    applyTheme();
  }
  return (
    <select class="quiet" aria-label="Theme" value={storedTheme()} onChange={choose}>
      <option value="system">System theme</option>
      <option value="light">Light theme</option>
      <option value="dark">Dark theme</option>
    </select>
  );
}
