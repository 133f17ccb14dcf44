import type { Gate } from "../rpc/gate.ts";
import type { Catalog } from "../tasks/catalog.ts";
import type { Intake } from "../tasks/create.ts";
import type { Listening } from "./addresses.ts";

/** What A2A needs of the gateway. */
export interface A2aParts {
  gate: Gate;
  intake: Intake;
  catalog: Catalog;
  listening: Listening;
}
