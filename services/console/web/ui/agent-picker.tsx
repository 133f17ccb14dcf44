import type { VNode } from "preact";
import { listAgents } from "../api/agents.ts";
import { headOf, visible } from "../state/format.ts";
import { Field } from "./form.tsx";
import { useLive } from "./hooks.ts";

const DESCRIPTION_CHARS = 80;

interface Props {
  /** The label of the empty choice, which leaves it to the service. Without it, that choice ends when the list has come. */
  inherited: string | undefined;
  /** Chosen beforehand. It stays on offer if it is removed, so that the task is refused, and not run by another. */
  chosen?: string | undefined;
  /** Whose agents, if not those of the key's own tenant. */
  tenantId?: string;
}

export function AgentPicker({ inherited, chosen, tenantId }: Props): VNode {
  const { value: all } = useLive((signal) => listAgents(signal, tenantId), tenantId ?? "");
  const startable = all?.filter(({ canStart }) => canStart) ?? [];
  const first = chosen ? [startable.find(({ name }) => name === chosen) ?? { name: chosen }] : [];
  const agents = [...first, ...startable.filter(({ name }) => name !== chosen)];
  return (
    <Field label="Agent">
      <select name="agent">
        {!chosen && (inherited || !all) && <option value="">{inherited ?? "The default"}</option>}
        {agents.map(({ name, description = "" }) => (
          <option key={name} value={name}>
            {name}
            {description && `: ${visible(headOf(description, DESCRIPTION_CHARS))}`}
            {description.length > DESCRIPTION_CHARS && "…"}
          </option>
        ))}
      </select>
    </Field>
  );
}
