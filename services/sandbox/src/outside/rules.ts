// Which hosts and addresses a command may reach. Nothing here connects or resolves.
import { BlockList, isIP } from "node:net";
import {
  covers,
  isAddress,
  isEndpoint,
  nameOf,
  type Target,
  targetOf,
  usualPattern,
  withoutBrackets,
  withoutPort,
} from "@cuebus/protocol/hosts";
import { isPrivateAddress, isPrivateName } from "@cuebus/registry";
import type { SandboxSettings } from "../settings.ts";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

export type Lists = Pick<SandboxSettings, "allowedHosts" | "deniedHosts" | "privateHosts">;
/** `vouched`: those of the hosts that the operator named. */
export type TaskLists = { named: string[]; vouched: string[] };

/** Host patterns and address ranges. */
class HostList {
  readonly #patterns: string[];
  readonly #ranges = new BlockList();

  constructor(entries: string[]) {
    this.#patterns = entries.filter((entry) => !entry.includes("/"));
    for (const [address = "", bits] of entries.map((entry) => entry.split("/"))) {
      if (bits) this.#ranges.addSubnet(address, Number(bits), familyOf(address));
    }
  }

  has(target: Target): boolean {
    if (this.#inRange(target.host)) return true;
    const names = [nameOf(target), ...(target.host.startsWith("[::ffff:") ? [nameOf(unmapped(target))] : [])];
    return names.some((name) => covers(this.#patterns, name));
  }

  /** Whether it holds this host on any port. */
  mentions(host: string): boolean {
    return this.#inRange(host) || covers(this.#patterns.map(withoutPort), host);
  }

  #inRange(host: string): boolean {
    const address = withoutBrackets(host);
    return isAddress(address) && this.#ranges.check(address, familyOf(address));
  }
}

const familyOf = (address: string): "ipv4" | "ipv6" => (isIP(address) === 6 ? "ipv6" : "ipv4");

/** `[::ffff:a00:1]` is another way to reach 10.0.0.1. */
function unmapped({ host, port }: Target): Target {
  const hex = withoutBrackets(host).split(":").slice(-2);
  return { host: URL.parse(`http://0x${hex.map((part) => part.padStart(4, "0")).join("")}`)?.hostname ?? host, port };
}

/** An address is barred in any spelling, but opened only in its usual one: 010.0.0.1 is hardly meant as 8.0.0.1. */
function opening(entry: string): string {
  const usual = usualPattern(entry);
  return usual && !isAddress(withoutPort(usual)) ? usual : entry;
}

/** The operator's lists, with the hosts that people have named for a task. */
export class Rules {
  readonly #allowed: HostList;
  readonly #denied: HostList;
  readonly #private: HostList;
  readonly #named: HostList;

  constructor({ allowedHosts, deniedHosts, privateHosts }: Lists, { named, vouched }: TaskLists) {
    // Whoever owns a name decides where it leads, so allowing a name says nothing about private addresses.
    const addresses = allowedHosts.filter((pattern) => isAddress(withoutPort(pattern)));
    this.#allowed = new HostList(allowedHosts.map(opening));
    this.#denied = new HostList(deniedHosts.map((entry) => usualPattern(entry) ?? entry));
    this.#private = new HostList([...privateHosts.map(opening), ...addresses, ...vouched.filter(isEndpoint)]);
    this.#named = new HostList(named.filter((pattern) => !pattern.includes("/")));
  }

  denies(target: Target): boolean {
    return this.#denied.has(target);
  }

  allows(target: Target): boolean {
    return this.#allowed.has(target) || this.#named.has(target);
  }

  /** Why an allowed target may not be reached at this address. `own` are the machine's, private whatever they are. */
  bars(target: Target, address: string, own: string[]): "HOST_DENIED" | "PRIVATE_ADDRESS" | undefined {
    const resolved = targetOf(URL.parse(`http://${isIP(address) === 6 ? `[${address}]` : address}:${target.port}`));
    if (!resolved) return "PRIVATE_ADDRESS";
    if (this.#denied.has(resolved)) return "HOST_DENIED";
    const isPrivate = isPrivateAddress(address) || new HostList(own.map(rangeOf)).has(resolved);
    return isPrivate && !this.#private.has(target) && !this.#private.has(resolved) ? "PRIVATE_ADDRESS" : undefined;
  }

  /** The same for a name that only the outbound proxy can resolve. */
  barsName(target: Target): "PRIVATE_ADDRESS" | undefined {
    return isPrivateName(target.host) && !this.#private.has(target) ? "PRIVATE_ADDRESS" : undefined;
  }

  /** The names that mean the sandbox itself. One that a list or a registration names means the host instead. */
  ownNames(registered: string[]): string[] {
    const lists = [this.#allowed, this.#private, this.#named, new HostList(registered)];
    const loopback = LOOPBACK.filter((host) => !lists.some((list) => list.mentions(host)));
    return [...loopback.map(withoutBrackets), "0.0.0.0", "sandbox"];
  }
}

const rangeOf = (address: string): string => `${address}/${isIP(address) === 6 ? 128 : 32}`;
