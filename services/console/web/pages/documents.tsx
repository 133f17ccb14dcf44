import type { VNode } from "preact";

export function DocumentsPage(): VNode {
  return <h1>Documents</h1>;
}
