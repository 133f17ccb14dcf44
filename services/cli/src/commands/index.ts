import type { Command } from "commander";
import type { Cli } from "../cli.ts";

interface CommandFile {
  names: string[];
  load(): Promise<{ register(program: Command, cli: Cli): void }>;
}

/** In the order of the help. */
export const COMMAND_FILES: CommandFile[] = [
  { names: ["chat"], load: () => import("./chat.ts") },
  { names: ["run", "submit", "watch"], load: () => import("./run.ts") },
  { names: ["get", "list", "cancel", "delete"], load: () => import("./tasks.ts") },
  { names: ["requests"], load: () => import("./requests.ts") },
  { names: ["send", "answer", "allow", "limit"], load: () => import("./steer.ts") },
  { names: ["files"], load: () => import("./files.ts") },
  { names: ["apply"], load: () => import("./apply.ts") },
  { names: ["explain"], load: () => import("./explain.ts") },
  { names: ["api"], load: () => import("./api.ts") },
  { names: ["credential"], load: () => import("./credential.ts") },
  { names: ["memory"], load: () => import("./memory.ts") },
  { names: ["knowledge"], load: () => import("./knowledge.ts") },
  { names: ["agent"], load: () => import("./agent.ts") },
  { names: ["skill"], load: () => import("./skill.ts") },
  { names: ["environment"], load: () => import("./environment.ts") },
  { names: ["feedback"], load: () => import("./feedback.ts") },
  { names: ["eval"], load: () => import("./eval.ts") },
  { names: ["events"], load: () => import("./events.ts") },
  { names: ["webhook"], load: () => import("./webhook.ts") },
  { names: ["instructions", "keys", "tenants"], load: () => import("./tenants.ts") },
  { names: ["usage"], load: () => import("./usage.ts") },
  { names: ["erase"], load: () => import("./erase.ts") },
  { names: ["caps"], load: () => import("./caps.ts") },
  { names: ["serve"], load: () => import("./serve.ts") },
  { names: ["backup", "restore"], load: () => import("./backup.ts") },
  { names: ["settings"], load: () => import("./settings.ts") },
  { names: ["doctor"], load: () => import("./doctor.ts") },
  { names: ["verify"], load: () => import("./verify.ts") },
  { names: ["demo"], load: () => import("./demo.ts") },
];
