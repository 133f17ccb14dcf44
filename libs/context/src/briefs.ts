// A brief replaces those before it, except that it need not list the same skills again. The one that did then stays.
import type { KeptWords } from "@cuebus/protocol";
import { type History, isStep } from "./history.ts";

export const SAME_SKILLS = "The skills listed above still apply.";

/** Those in the prompt, oldest first. */
export function briefsOf({ summary, parts }: History): KeptWords[] {
  const messages = [...(summary?.words ?? []), ...parts.flatMap((part) => (isStep(part) ? [] : part))];
  return messages.filter((one): one is KeptWords => one.source === "brief");
}

export const standsAlone = ({ text }: KeptWords): boolean => !text.split("\n").includes(SAME_SKILLS);
