import type { VNode } from "preact";
import { rpc } from "../api/http.ts";
import { Field, useEntered } from "./form.tsx";
import { useLoad } from "./hooks.ts";

/** It shows only where there is a choice. `inherited` is the label of the empty one, which is left to the service. */
export function EnvironmentPicker({ inherited }: { inherited: string | undefined }): VNode | null {
  const { value } = useLoad((signal) => rpc("EnvironmentService", "listEnvironments", {}, { signal }), "");
  const environments = value?.environments?.filter(({ problem }) => !problem) ?? [];
  // A choice that was made is sent, even if the list has not come or no longer has it.
  const chosen = useEntered("environment");
  if (environments.length < 2 && !chosen) return null;
  return (
    <Field label="Environment">
      <select name="environment">
        <option value="">{inherited ?? "The agent's own, or else the default"}</option>
        {environments.map(({ name, description }) => (
          <option key={name} value={name}>
            {description ? `${name}: ${description}` : name}
          </option>
        ))}
      </select>
    </Field>
  );
}
