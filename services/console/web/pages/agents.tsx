import type { VNode } from "preact";

export function AgentsPage(): VNode {
  return <h1>Agents</h1>;
}
