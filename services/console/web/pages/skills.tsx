import type { VNode } from "preact";

export function SkillsPage(): VNode {
  return <h1>Skills</h1>;
}
