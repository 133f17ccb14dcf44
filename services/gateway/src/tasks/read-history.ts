import type { Turn } from "@cuebus/protocol";
import type * as api from "@cuebus/protocol/api";
import { TURN_ROLES } from "../present/enums.ts";
import { MAX_HISTORY_MESSAGES, MAX_TEXT_BYTES } from "../rpc/limits.ts";
import { fromEnum, invalid, limitBytes } from "../rpc/validate.ts";

/** Providers refuse an empty message, and many refuse two of one role in a row. A chat's log has both. */
export function readHistory(messages: api.Message[]): Turn[] | undefined {
  if (messages.length > MAX_HISTORY_MESSAGES) {
    throw invalid(
      "INVALID_FIELD",
      `history has ${messages.length} messages, and takes ${MAX_HISTORY_MESSAGES} at most.`,
    );
  }
  const turns: Turn[] = [];
  for (const [index, message] of messages.entries()) {
    const field = `history[${index}]`;
    const role = fromEnum(`${field}.role`, TURN_ROLES, message.role);
    if (!role) throw invalid("INVALID_FIELD", `${field}.role must be ROLE_USER or ROLE_AGENT.`);
    const text = message.parts.flatMap((part) => textOf(field, part)).join("\n\n");
    if (text.trim() === "") continue;
    const last = turns.at(-1);
    if (last?.role === role) last.text += `\n\n${text}`;
    else turns.push({ role, text });
  }
  const bytes = turns.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
  limitBytes("history", bytes, MAX_TEXT_BYTES);
  return turns.length > 0 ? turns : undefined;
}

function textOf(field: string, { content }: api.Part): string | [] {
  if (!content) return [];
  if (content.$case === "text") return content.value;
  if (content.$case === "data") return JSON.stringify(content.value ?? null);
  throw invalid("INVALID_FIELD", `${field} holds a file or a URL. Send files with the task itself.`);
}
