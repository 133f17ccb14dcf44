import type { Service } from "../rpc/service.ts";
import type { Tasks } from "../tasks/tasks.ts";
import { documentService } from "./documents.ts";
import { memoryService } from "./memories.ts";

export function knowledgeServices(tasks: Tasks): Service[] {
  return [memoryService(tasks), documentService(tasks.bus)];
}
