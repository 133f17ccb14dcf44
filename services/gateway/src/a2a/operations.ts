// What the gateway knows of A2A before the first call loads the rest.
import type { Passage } from "../rpc/gate.ts";

const READS = { scope: "read_only", responseStream: false } as const;
const WRITES = { scope: "user", responseStream: false } as const;
/** To the gate, a call that waits for a task is a stream: a revoked key or a gateway that stops ends it at once. */
const WAITS = { responseStream: true, endless: true } as const;

const OPERATIONS = {
  SendMessage: { ...WRITES, ...WAITS },
  SendStreamingMessage: { ...WRITES, ...WAITS },
  GetTask: READS,
  ListTasks: READS,
  CancelTask: WRITES,
  SubscribeToTask: { ...READS, ...WAITS },
  GetExtendedAgentCard: READS,
  CreateTaskPushNotificationConfig: READS,
  GetTaskPushNotificationConfig: READS,
  ListTaskPushNotificationConfigs: READS,
  DeleteTaskPushNotificationConfig: READS,
};

export type Operation = keyof typeof OPERATIONS;

export const OPERATION_NAMES = Object.keys(OPERATIONS) as Operation[];

export const isOperation = (name: string): name is Operation => Object.hasOwn(OPERATIONS, name);

export function passageOf(operation: Operation): Passage {
  return { ...OPERATIONS[operation], path: `/lf.a2a.v1.A2AService/${operation}`, requestStream: false };
}

export const HTTP_PATH = "/a2a";
export const CARD_PATH = "/.well-known/agent-card.json";

export function isA2aUrl(url = ""): boolean {
  const [path = ""] = url.split("?");
  return path === CARD_PATH || `${path}/`.startsWith(`${HTTP_PATH}/`);
}
