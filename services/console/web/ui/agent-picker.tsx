import type { VNode } from "preact";
import { readPages, rpc } from "../api/http.ts";
import { Field } from "./form.tsx";
import { useLoad } from "./hooks.ts";

const DESCRIPTION_CHARS = 80;

/** Until the list has come, the choice is empty, which leaves it to the service. `inherited` is that choice's label. */
export function AgentPicker({ inherited }: { inherited: string | undefined }): VNode {
  const { value: agents } = useLoad(async (signal) => {
    const pages = await readPages((pageToken) => rpc("AgentService", "listAgents", { pageToken }, { signal }));
    return pages.flatMap((page) => page.agents ?? []).filter(({ canStart }) => canStart);
  }, "");
  return (
    <Field label="Agent">
      <select name="agent">
        {(inherited || !agents) && <option value="">{inherited ?? "The default"}</option>}
        {agents?.map(({ name, description = "" }) => (
          <option key={name} value={name}>
            {name}:{" "}
            {description.length > DESCRIPTION_CHARS ? `${description.slice(0, DESCRIPTION_CHARS)}…` : description}
          </option>
        ))}
      </select>
    </Field>
  );
}
