// What stands in a compact form for a text that has left it. A pointer names no function, since agents differ in theirs.
import { asName } from "@cuebus/system";

/** A longer path is not repeated. The call still has it. */
const MAX_PATH_CHARS = 200;

/** A file, and the arguments that chose a part of it, such as `offset=40`. */
export interface Place {
  path: string;
  part?: string[];
}

const showPlace = ({ path, part = [] }: Place): string => [asName(path), ...part].join(" ");

/** For a text that does not age, such as a command or a remark. */
export const movedTo = (copy: Place): string => `[moved to ${showPlace(copy)}]`;

/** For a text that files held, and may hold no longer. It does not say whether they do, so it stays true. */
export function asItWas(copy: Place, file?: Place): string {
  const now = file && file.path.length <= MAX_PATH_CHARS ? `as it is now: ${showPlace(file)}; ` : "";
  return `[${now}as it was then: ${showPlace(copy)}]`;
}

export const IMAGE_DROPPED = "[image dropped]";

const QUOTED = String.raw`"(?:[^"\\\n]|\\.){1,1200}"`;
const OPENING = String.raw`(?:moved to|as it was then:) \.\./context/|as it is now: (?:${QUOTED})?`;
const POINTER = String.raw`\[(?:${OPENING})[^\]\n]{1,800}\]`;
const COPIED_FORM = new RegExp(
  [
    String.raw`^${POINTER}(?:$|\n…|\n\[image dropped\])`,
    String.raw`(?:…|\[image dropped\]\n)${POINTER}(?:\n…\[[^\n]{1,200})?$`,
    // As the whole body of a here-document.
    String.raw`<<-? ?['"]?(\w{1,40})\b[^\n]{0,200}\n${POINTER}\n\1$`,
  ].join("|"),
);

/** Whether an argument is a compact form that the model has copied or imitated. Text that quotes one is not. */
export const holdsCompactForm = (text: string): boolean => COPIED_FORM.test(text.trim());
