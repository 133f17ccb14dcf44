// A real bus and registry. It stands in for the gateway, which registers, and for the sandbox, which calls.
import { randomBytes } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { newTaskKey, startTestBus, testLog } from "@cuebus/actors/testing";
import { forwardHttp, registerApi, runApiCommand } from "@cuebus/registry";
import { startRegistry } from "../index.ts";

export const SECRET_KEY = "a key that only the tests use";
export const MODEL_KEY = "sk-model-4f9a1c7e2b8d5f03";

export async function startRig(first = {}) {
  const { bus, stop } = await startTestBus();
  const start = (options) =>
    startRegistry({ bus, log: testLog, secretKey: SECRET_KEY, secrets: [MODEL_KEY], ...options });
  let registry = await start(first);
  return {
    bus,
    newTenant: () => newTenant(bus),
    stopRegistry: () => registry.stop(),
    /** A replica with nothing cached takes over. */
    async restart(options = first, stopping = undefined) {
      await registry.stop(stopping);
      registry = await start(options);
    },
    async stop() {
      await registry.stop();
      await stop();
    },
  };
}

export const fileOf = (content, path = "api.json") => ({
  path,
  gzip: false,
  content: Buffer.from(
    typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  ).toString("base64"),
});

function newTenant(bus) {
  const name = randomBytes(6).toString("hex");
  const tenant = {
    name,
    register: (api, source, more = {}) =>
      registerApi(bus, { tenant: name, byOperator: true, name: api, description: "", source, ...more }),
    registerOpenApi: (api, description, baseUrl, more) =>
      tenant.register(api, { kind: "openapi", files: [fileOf(description)], baseUrl }, more),
    newTask: (submitted, policy = undefined) => newTask(bus, newTaskKey(name), submitted, policy),
  };
  return tenant;
}

async function newTask(bus, key, submitted, policy) {
  let head = 0;
  async function journal(...entries) {
    const record = { id: `after-${head}`, at: Date.now(), step: { entries } };
    head = await bus.journals.append({ ...key, actor: "task" }, head, JSON.stringify(record));
  }
  const submission = {
    ...{ text: "A test", agent: "executor", instructions: [], limits: {}, approve: "writes", allow: [] },
    ...{ unattended: false, metadata: {}, workspace: {}, files: [] },
    ...submitted,
  };
  await journal({ type: "submitted", submission });

  async function read(reply) {
    const { body, ...rest } = await reply;
    const bytes = await buffer(body);
    return { ...rest, bytes, text: bytes.toString() };
  }
  const run = (command, body) => read(runApiCommand(bus, { task: key, policy, command, body }));
  return {
    key,
    journal,
    run,
    text: async (command) => (await run(command)).text,
    call: (api, operation, args = {}, more = {}) =>
      run({ type: "call", api, operation, ...more }, [
        Buffer.from(typeof args === "string" ? args : JSON.stringify(args)),
      ]),
    http: (method, url, { headers = {}, body = [], address = undefined } = {}) =>
      read(forwardHttp(bus, { task: key, policy, request: { method, url, headers, address }, body })),
    grant: ({ kind, target }) =>
      journal(
        {
          type: "input_requested",
          from: { role: "executor", id: "root" },
          request: { id: "r", kind: "approval", text: "", permission: { kind, target } },
        },
        { type: "input_resolved", requestId: "r", answer: { decision: "approved" } },
      ),
  };
}
