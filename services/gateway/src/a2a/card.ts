import { readFileSync } from "node:fs";
import { A2A_PROTOCOL_VERSION, AgentCard } from "@a2a-js/sdk";
import type { AgentDefinition } from "@cuebus/protocol";
import type { Addresses } from "./addresses.ts";
import { HTTP_PATH } from "./operations.ts";

const { version }: { version: string } = JSON.parse(
  readFileSync(new URL("../../../../package.json", import.meta.url), "utf8"),
);

const GENERAL = "Carries out long tasks, and returns an answer and the files that it made.";
const UNTOLD = "An agent on cuebus. With a key, the extended card says what it does.";

export type Described = Pick<AgentDefinition, "name" | "description" | "version" | "outputSchema">;

/** An agent's card or, with no name, the service's. Without `agents` it says nothing that its address does not. */
export function cardOf(addresses: Addresses, name: string, agents?: Described[]): AgentCard {
  const own = agents?.find((agent) => agent.name === name);
  const description = own?.description ?? (name ? UNTOLD : GENERAL);
  const skills = own ? [own] : (agents ?? [{ name: name || "task", description }]);
  return AgentCard.fromJSON({
    name: name || "cuebus",
    description,
    version: own?.version ?? version,
    supportedInterfaces: interfacesOf(addresses, name),
    capabilities: { streaming: true, pushNotifications: false, extendedAgentCard: true },
    securitySchemes: { key: { httpAuthSecurityScheme: { scheme: "Bearer", description: "A cuebus API key" } } },
    securityRequirements: [{ schemes: { key: { list: [] } } }],
    defaultInputModes: ["text/plain", "application/json", "*/*"],
    defaultOutputModes: ["text/plain", "application/json", "*/*"],
    skills: skills.map((agent) => ({
      id: agent.name,
      name: agent.name,
      description: agent.description,
      tags: ["agent"],
      outputModes: agent.outputSchema && ["application/json", "*/*"],
    })),
  });
}

function interfacesOf({ http, grpc }: Addresses, name: string): object[] {
  // In the URL, so that a client that overlooks `tenant` does not reach another agent. gRPC has no other place for it.
  const url = http && `${http}${HTTP_PATH}${name && `/${name}`}`;
  const all = [
    { protocolBinding: "JSONRPC", url },
    { protocolBinding: "HTTP+JSON", url },
    { protocolBinding: "GRPC", url: grpc, tenant: name },
  ];
  return all.filter((one) => one.url).map((one) => ({ ...one, protocolVersion: A2A_PROTOCOL_VERSION }));
}
