import { messageOf } from "@cuebus/system";
import { z } from "zod";

const Issues = z.array(z.object({ path: z.array(z.unknown()), message: z.string() }));

/**
 * An error of the SDK in words. Its own message may hold all that its validator found, as JSON, or a whole web page.
 * Nothing is cut short, since a secret that was cut would not be masked.
 */
export function causeOf(error: unknown): string {
  const text = messageOf(error);
  const [, method, found] = /^(?:Invalid result for (\S+): )?(\[\n.*\])$/s.exec(text) ?? [];
  const issue = found === undefined ? undefined : firstIssueIn(found);
  if (!issue) return text.replace(/: \s*<(!doctype|html|head|body)\b.*/is, ": it answered with a web page.");
  if (!method) return "its answer is not JSON-RPC. Is this the address of an MCP server?";
  const fault = issue.message.replace(/^Invalid input: /, "").replace(/.*received undefined$/, "it is missing");
  return `its answer to ${method} is not in the form that MCP prescribes: at /${issue.path.join("/")}: ${fault}.`;
}

function firstIssueIn(json: string): z.infer<typeof Issues>[number] | undefined {
  try {
    return Issues.parse(JSON.parse(json))[0];
  } catch {
    return undefined;
  }
}
