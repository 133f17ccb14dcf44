import { createContext } from "preact";
import { useContext } from "preact/hooks";

/** What the key may do. It only spares people controls that the gateway would refuse. */
export const Caller = createContext({ mayChange: false, isBoundToUser: false });

export const useCaller = (): { mayChange: boolean; isBoundToUser: boolean } => useContext(Caller);
