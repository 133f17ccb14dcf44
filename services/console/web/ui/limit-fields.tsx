import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Limits } from "../api/json.ts";
import { isLifted, LIMITS, type LimitField } from "../state/task-form.ts";
import { useCaller } from "./caller.ts";
import { Field, useEntered } from "./form.tsx";

/** The fields that `limitsFrom` reads. They start empty, so that a default which is only shown does not become the task's own. */
export function LimitFields({ limits, empty = "Default" }: { limits?: Limits; empty?: string }): VNode {
  const minutes = limits?.maxTime && Number((Number.parseFloat(limits.maxTime) / 60).toFixed(4));
  const now = { ...limits, maxMinutes: minutes };
  return (
    <div class="columns">
      {Object.values(LIMITS).map((limit) => (
        <Limit key={limit.name} {...limit} placeholder={String(now[limit.name] ?? empty)} />
      ))}
    </div>
  );
}

function Limit({ name, label, unit, placeholder }: LimitField & { placeholder: string }): VNode {
  const input = useRef<HTMLInputElement>(null);
  const entered = useEntered(name);
  function lift({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    if (!input.current) return;
    input.current.value = currentTarget.checked ? "none" : "";
    input.current.dispatchEvent(new Event("input", { bubbles: true }));
  }
  return (
    <div class="limit">
      <Field label={label}>
        <input ref={input} name={name} inputMode="decimal" autocomplete="off" placeholder={placeholder} />
      </Field>
      {useCaller().may("BUDGET") && !isLifted(placeholder) && (
        <label class="check muted">
          <input type="checkbox" aria-label={`No limit on ${unit}`} checked={isLifted(entered)} onChange={lift} />
          No limit
        </label>
      )}
    </div>
  );
}
