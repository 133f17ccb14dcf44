import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Key } from "../api/json.ts";

export interface Caller {
  key: Key;
  mayChange: boolean;
  isBoundToUser: boolean;
  isOperator: boolean;
  may(right: "APPROVE" | "HOSTS" | "MODELS" | "BUDGET" | "INSTRUCT" | "READ"): boolean;
}

export const callerOf = (key: Key = { scope: "KEY_SCOPE_READ_ONLY" }): Caller => ({
  key,
  mayChange: key.scope !== "KEY_SCOPE_READ_ONLY",
  isBoundToUser: Boolean(key.user),
  isOperator: key.scope === "KEY_SCOPE_OPERATOR",
  may: (right) => key.rights?.includes(`KEY_RIGHT_${right}`) ?? false,
});

/** What the key may do. It only spares people controls that the gateway would refuse. */
export const Caller = createContext<Caller>(callerOf());

export const useCaller = (): Caller => useContext(Caller);
