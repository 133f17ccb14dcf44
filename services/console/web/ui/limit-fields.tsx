import type { VNode } from "preact";
import type { Limits } from "../api/json.ts";
import { Field } from "./form.tsx";

const WHOLE = { pattern: String.raw`\s*(\d+|[Nn]one)\s*`, title: "A whole number, or none" };
const DECIMAL = { pattern: String.raw`\s*(\d*\.?\d+|[Nn]one)\s*`, title: "A number such as 2.5, or none" };

/** The fields that `limitsFrom` reads. They start empty, so that a default which is only shown does not become the task's own. */
export function LimitFields({ limits = {}, empty = "Default" }: { limits?: Limits; empty?: string }): VNode {
  const minutes = limits.maxTime && Number((Number.parseFloat(limits.maxTime) / 60).toFixed(4));
  const fields = [
    { label: "Max steps", name: "maxSteps", value: limits.maxSteps, ...WHOLE },
    { label: "Max tokens", name: "maxTokens", value: limits.maxTokens, ...WHOLE },
    { label: "Max cost, $", name: "maxCostUsd", value: limits.maxCostUsd, ...DECIMAL },
    { label: "Max minutes", name: "maxMinutes", value: minutes, ...DECIMAL },
  ];
  return (
    <div class="columns">
      {fields.map(({ label, value, ...input }) => (
        <Field key={label} label={label}>
          <input {...input} autocomplete="off" placeholder={String(value ?? empty)} />
        </Field>
      ))}
    </div>
  );
}
