import { createContext } from "preact";
import { useContext } from "preact/hooks";

/** What the key may do. It only spares people controls that the gateway would refuse. */
export const Caller = createContext({ mayChange: false, isOperator: false });

export const useCaller = (): { mayChange: boolean; isOperator: boolean } => useContext(Caller);
