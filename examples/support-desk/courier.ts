// A courier's A2A agent, on the official SDK. It knows nothing of cuebus.
import { randomUUID } from "node:crypto";
import { AgentCard, Message } from "@a2a-js/sdk";
import { AgentEvent, type AgentExecutor, DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import { agentCardHandler, jsonRpcHandler, UserBuilder } from "@a2a-js/sdk/server/express";
import express from "express";
import { listen } from "./scaffold/listen.ts";

const courier: AgentExecutor = {
  async execute({ userMessage, contextId }, events) {
    const asked = userMessage.parts.map(({ content }) => (content?.$case === "text" ? content.value : "")).join("\n");
    const address = /\d+ [A-Z]\w+ (Lane|Road|Street)/.exec(asked)?.[0];
    const text = address ? `A courier will call at ${address} tomorrow morning.` : "Ask again, with the address.";
    const reply = Message.fromJSON({ messageId: randomUUID(), contextId, role: "ROLE_AGENT", parts: [{ text }] });
    events.publish(AgentEvent.message(reply));
  },
  async cancelTask() {},
};

export async function startCourier() {
  const app = express();
  const url = await listen(app);
  const card = AgentCard.fromJSON({
    name: "Courier",
    description: "Books the collection of a parcel. Give it the address.",
    version: "1",
    capabilities: {},
    supportedInterfaces: [{ url: `${url}/a2a`, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
  });
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), courier);
  app.use("/.well-known/agent-card.json", agentCardHandler({ agentCardProvider: requestHandler }));
  app.use("/a2a", jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
  return { url };
}
