import type { FunctionSpec, MadeFunction } from "@cuebus/protocol";
import { anyObject } from "./arguments.ts";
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
    check: anyObject,
    runsIn: "loop",
    run: (args) => ({ type: "tool", args, timeoutMs }),
  };
}
