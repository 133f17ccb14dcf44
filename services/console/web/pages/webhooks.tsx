import type { VNode } from "preact";

export function WebhooksPage(): VNode {
  return <h1>Webhooks</h1>;
}
