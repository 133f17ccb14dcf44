import type { VNode } from "preact";

export function UsagePage(): VNode {
  return <h1>Usage</h1>;
}
