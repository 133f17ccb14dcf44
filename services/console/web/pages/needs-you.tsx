import type { VNode } from "preact";

export function NeedsYouPage(): VNode {
  return <h1>Needs you</h1>;
}
