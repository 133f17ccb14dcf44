import type { VNode } from "preact";
import type { Key } from "../api/json.ts";
import { ceilingTexts, LISTS, rightName, rightsOpenTo } from "../state/key-form.ts";
import { LIMITS } from "../state/task-form.ts";
import { Field } from "../ui/form.tsx";

// The fields that `termsFrom` reads. One that the person has not touched goes on following the key.

export function RightFields({ of: key }: { of: Key }): VNode {
  return (
    <fieldset class="ticks">
      <legend>Rights</legend>
      {rightsOpenTo(key).map(({ right, means }) => (
        <label key={right} class="check">
          <input type="checkbox" name={right} defaultChecked={key.rights?.includes(right) ?? false} />
          <span>
            {rightName(right)} <small>{means}</small>
          </span>
        </label>
      ))}
    </fieldset>
  );
}

const APPROVALS = {
  APPROVAL_POLICY_NEVER: "As each task chooses",
  APPROVAL_POLICY_WRITES: "Before each write, at least",
  APPROVAL_POLICY_ALWAYS: "Before every command",
};

export function CeilingFields({ of: key }: { of: Key }): VNode {
  const texts = ceilingTexts(key.ceiling);
  return (
    <div class="stack">
      <p class="muted">
        The most that each of its tasks may do, within the tenant's ceiling. Separate names with commas. “none” allows
        none, and an empty field sets no bound.
      </p>
      <div class="pairs">
        {LISTS.map(({ name, noun }) => (
          <Field key={name} label={`Only these ${noun}`}>
            <input name={name} autocomplete="off" spellcheck={false} placeholder="Any" defaultValue={texts[name]} />
          </Field>
        ))}
      </div>
      <div class="columns">
        {Object.values(LIMITS).map(({ name, label }) => (
          <Field key={name} label={label}>
            <input name={name} inputMode="decimal" autocomplete="off" defaultValue={texts[name]} />
          </Field>
        ))}
      </div>
      <Field label="Ask for approval">
        <select name="approval">
          {Object.entries(APPROVALS).map(([value, label]) => (
            <option key={value} value={value} {...{ defaultSelected: value === texts.approval }}>
              {label}
            </option>
          ))}
        </select>
      </Field>
    </div>
  );
}
