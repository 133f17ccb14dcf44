import type { VNode } from "preact";
import type { Limits } from "../api/json.ts";
import { Field } from "./parts.tsx";

/** The fields that `limitsFrom` reads. */
export function LimitFields({ limits = {}, none = "No limit" }: { limits?: Limits; none?: string }): VNode {
  const minutes = limits.maxTime && Number((Number.parseFloat(limits.maxTime) / 60).toFixed(4));
  const fields = [
    { label: "Max steps", name: "maxSteps", value: limits.maxSteps, min: 1, step: "1" },
    { label: "Max tokens", name: "maxTokens", value: limits.maxTokens, min: 1, step: "1" },
    { label: "Max cost, $", name: "maxCostUsd", value: limits.maxCostUsd, min: 0, step: "any" },
    { label: "Max minutes", name: "maxMinutes", value: minutes, min: 0, step: "any" },
  ];
  return (
    <div class="columns">
      {fields.map(({ label, value, ...input }) => (
        <Field key={label} label={label}>
          <input type="number" {...input} defaultValue={String(value ?? "")} placeholder={none} />
        </Field>
      ))}
    </div>
  );
}
