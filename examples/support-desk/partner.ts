// Another company's program. It knows A2A, by the official SDK, and nothing of cuebus.
import { randomUUID } from "node:crypto";
import { SendMessageRequest } from "@a2a-js/sdk";
import { ClientFactory } from "@a2a-js/sdk/client";

export async function askByA2a(url: string, key: string, text: string): Promise<string> {
  const agent = await new ClientFactory().createFromUrl(url);
  const message = { messageId: randomUUID(), role: "ROLE_USER", parts: [{ text }] };
  const reply = await agent.sendMessage(SendMessageRequest.fromJSON({ message }), {
    serviceParameters: { authorization: `Bearer ${key}` },
  });
  // A task that has failed, or needs input, says why in its status.
  const said = "parts" in reply ? reply : (reply.artifacts.at(-1) ?? reply.status?.message);
  return (said?.parts ?? []).map(({ content }) => (content?.$case === "text" ? content.value : "")).join("");
}
