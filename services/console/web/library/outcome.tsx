// The service tells its warnings only in the reply to a change, so the page keeps them until they are dismissed.
import type { VNode } from "preact";
import { visible } from "../state/format.ts";
import { announce } from "../ui/announce.ts";
import { Button } from "../ui/button.tsx";
import { useDraft } from "../ui/drafts.ts";

export interface Outcome {
  name: string;
  text: string;
  warnings: string[];
}

type Section = "agents" | "skills";

export const useOutcomes = (section: Section): [Outcome[], (outcomes: Outcome[]) => void] =>
  useDraft<Outcome[]>(`outcomes of ${section}`, []);

export const textOf = (outcomes: Outcome[]): string => outcomes.map(({ text }) => text).join(" ");

export function showAgent({ name }: Outcome, closeDialog: () => void): void {
  closeDialog();
  location.hash = `#/agents/${name}`;
}

/** For a form that has gone. */
export function announceOutcomes(section: Section, outcomes: Outcome[]): void {
  const hasWarnings = outcomes.some(({ warnings }) => warnings.length > 0);
  const link = hasWarnings ? { label: "See the warnings", href: `#/${section}` } : undefined;
  announce(textOf(outcomes), "good", link);
}

export function Outcomes({ section, only }: { section: Section; only?: string }): VNode {
  const [outcomes, setOutcomes] = useOutcomes(section);
  const shown = outcomes.filter(({ name }) => only === undefined || name === only);
  const warnings = shown.flatMap((outcome) => outcome.warnings);
  return (
    <div class="outcomes" role="status">
      {shown.length > 0 && (
        <div class={`notice ${warnings.length > 0 ? "warn" : "good"}`}>
          <div>
            <b>{textOf(shown)}</b>
            <ul>
              {warnings.map((warning) => (
                <li key={warning}>{visible(warning)}</li>
              ))}
            </ul>
          </div>
          <Button kind="quiet" label="Dismiss" onClick={() => setOutcomes([])}>
            ✕
          </Button>
        </div>
      )}
    </div>
  );
}
