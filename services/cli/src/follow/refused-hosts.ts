// The hosts that a task was refused, and the commands that grant them.
import { Decision, type Event, type Task } from "@cuebus/protocol/api";
import { covers, isEndpoint } from "@cuebus/protocol/hosts";
import { shellWord } from "../display/text.ts";

const MAX_NAMED = 10;

export class RefusedHosts {
  /** By the id of the request. */
  readonly #asked = new Map<string, string>();
  readonly #refused = new Set<string>();

  /** Returns the host, if this is the first refusal of one that can be granted. */
  see({ kind }: Event): string | undefined {
    const host = this.#hostRefusedBy(kind);
    if (!host || this.#refused.has(host)) return undefined;
    this.#refused.add(host);
    return host;
  }

  /** For a task that has ended. A follow-up's own list replaces the inherited one, so the command names them all. */
  howToFollowUp({ id, allowedHosts }: Task): string | undefined {
    const lacking = [...this.#refused].filter((host) => !covers(allowedHosts, host)).slice(0, MAX_NAMED);
    if (lacking.length === 0) return undefined;
    const hosts = shellWord([...allowedHosts, ...lacking].join());
    return `It was refused ${lacking.join(", ")}. To allow that: cuebus run --continue ${id} --allow-host ${hosts} "Go on."`;
  }

  #hostRefusedBy(kind: Event["kind"]): string | undefined {
    switch (kind?.$case) {
      case "inputRequested": {
        const { id = "", permission } = kind.value.request ?? {};
        if (permission?.kind === "host") this.#asked.set(id, permission.target);
        return undefined;
      }
      case "inputResolved":
        return kind.value.answer?.decision === Decision.DECISION_APPROVED
          ? undefined
          : this.#asked.get(kind.value.inputRequestId);
      case "outsideCall":
        // Nobody is asked about a private address, and no grant opens a name that leads to one.
        return kind.value.reason === "PRIVATE_ADDRESS" && isEndpoint(kind.value.target) ? kind.value.target : undefined;
      default:
        return undefined;
    }
  }
}

/** `command` takes the host as its last word. */
export function howToAllow(command: string, host: string): string {
  const whose = isEndpoint(host) ? " (a private address needs the key of the service's operator)" : "";
  return `To allow it${whose}: ${command} ${shellWord(host)}`;
}
