// An agent on the official SDK's server, on loopback. Its `act` is the script.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import { jsonRpcHandler, restHandler, UserBuilder } from "@a2a-js/sdk/server/express";
import express from "express";

const partsOf = (parts) => parts.map((part) => (typeof part === "string" ? { text: part } : part));

/** `card` is laid over a plain one. `before` may answer a request in the server's place, and then returns true. */
export async function startAgentSite({ binding = "JSONRPC", version = "1.0", streaming = true, card = {} } = {}) {
  const app = express();
  const server = app.listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  const url = `http://127.0.0.1:${port}`;
  const common = { name: "Helper", description: "Helps.", version: "1", capabilities: { streaming } };
  const supportedInterfaces = [{ url: `${url}/a2a`, protocolBinding: binding, protocolVersion: version }];
  const older = { url: `${url}/a2a`, preferredTransport: binding, protocolVersion: "0.3.0" };
  const site = {
    url,
    card: { ...common, ...(version === "0.3" ? older : { supportedInterfaces }), ...card },
    requests: [],
    messages: [],
    canceled: [],
    act: (task) => task.reply("Hello."),
    before: () => false,
    breakConnections: () => server.closeAllConnections(),
    forgetTasks: () => mount(),
    stop: () => void server.close().closeAllConnections(),
  };

  const executor = {
    async execute({ taskId, contextId, userMessage, task: known }, events) {
      const message = Message.toJSON(userMessage);
      site.messages.push(message);
      const say = (parts) => ({ messageId: randomUUID(), role: "ROLE_AGENT", parts: partsOf(parts) });
      let hasBegun = false;
      const publish = (event) => {
        const task = known ?? Task.fromJSON({ id: taskId, contextId, status: { state: "TASK_STATE_SUBMITTED" } });
        if (!hasBegun) events.publish(AgentEvent.task(task));
        hasBegun = true;
        events.publish(event);
      };
      await site.act({
        message,
        isAnswer: known !== undefined,
        reply: (...parts) => events.publish(AgentEvent.message(Message.fromJSON({ ...say(parts), contextId }))),
        status(name, ...parts) {
          const status = { state: `TASK_STATE_${name}`, message: parts.length > 0 ? say(parts) : undefined };
          publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status })));
        },
        artifact(artifactId, parts, append = false) {
          const update = { taskId, contextId, append, artifact: { artifactId, parts: partsOf(parts) } };
          publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(update)));
        },
      });
    },
    async cancelTask(taskId, events) {
      site.canceled.push(taskId);
      const update = { taskId, status: { state: "TASK_STATE_CANCELED" } };
      events.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON(update)));
    },
  };
  let serve;
  function mount() {
    const served = AgentCard.fromJSON({ ...common, supportedInterfaces });
    const requestHandler = new DefaultRequestHandler(served, new InMemoryTaskStore(), executor);
    const legacyCompat = { enabled: version === "0.3" };
    const handler = binding === "JSONRPC" ? jsonRpcHandler : restHandler;
    serve = handler({ requestHandler, userBuilder: UserBuilder.noAuthentication, legacyCompat });
  }
  mount();
  app.use(express.json({ limit: "50mb" }), (request, response, next) => {
    site.requests.push({ url: request.url, headers: request.headers, method: request.body?.method });
    if (!site.before(request, response)) next();
  });
  app.get("/.well-known/agent-card.json", (_, response) => response.json(site.card));
  app.use("/a2a", (...args) => serve(...args));
  return site;
}
