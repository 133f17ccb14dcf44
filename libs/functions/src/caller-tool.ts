import type { FunctionSpec, MadeFunction } from "@cuebus/protocol";
import { isJsonObject } from "@cuebus/system";
import type { Descriptor } from "./descriptor.ts";

export function callerTool(
  { timeoutMs, readOnly }: Extract<MadeFunction, { kind: "tool" }>,
  spec: FunctionSpec,
): Descriptor {
  return {
    ...spec,
    changes: !readOnly,
    ...(!readOnly && { approval: "Make this call?" }),
    isCheckedAsJob: true,
    check: (value) => (isJsonObject(value) ? { args: value } : { error: "They must be a JSON object." }),
    runsIn: "loop",
    run: (args) => ({ type: "tool", args, timeoutMs }),
  };
}
