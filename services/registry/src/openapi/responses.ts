// What an operation gives. A call can do without it, so a fault here costs only a line of help.
import type { Shape } from "../catalog/catalog.ts";
import { below, type Description, type Part, type Place } from "./description.ts";
import { inOrderOfPreference, isMediaType } from "./media.ts";
import { Named } from "./objects.ts";
import { ignoreFault } from "./source.ts";

const MAX_SUCCESSES = 20;

export interface Replies {
  /** The usual one first. */
  mediaTypes: string[];
  output: Shape | undefined;
}

export async function successes(description: Description, operation: Place): Promise<Part<Record<string, unknown>>[]> {
  const responses = await description.read(below(operation, "responses"), Named).catch(ignoreFault);
  if (!responses) return [];
  const statuses = Object.keys(responses.value).filter((status) => !status.startsWith("x-"));
  const found = [];
  for (const status of statuses.filter((one) => one.startsWith("2") || statuses.length === 1).slice(0, MAX_SUCCESSES)) {
    found.push(await description.read(below(responses, status), Named).catch(ignoreFault));
  }
  return found.filter((response) => response !== undefined);
}

export async function readReplies(description: Description, operation: Place): Promise<Replies> {
  const mediaTypes = new Set<string>();
  let output: Shape | undefined;
  for (const response of await successes(description, operation)) {
    const content = await description.read(below(response, "content"), Named).catch(ignoreFault);
    const offered = inOrderOfPreference(Object.keys(content?.value ?? {}).filter(isMediaType));
    for (const mediaType of offered) mediaTypes.add(mediaType);
    if (output || !content || offered[0] === undefined) continue;
    const media = await description.read(below(content, offered[0]), Named).catch(ignoreFault);
    output = media && shapeOfMedia(description, media);
  }
  return { mediaTypes: [...mediaTypes], output };
}

/** A sequence, such as JSON Lines or server-sent events, is a list of its items. */
export function shapeOfMedia(
  description: Description,
  media: Part<{ itemSchema?: unknown } | null | undefined>,
): Shape {
  const shape = description.shapeAt(below(media, "schema"));
  if (media.value?.itemSchema === undefined) return shape;
  return { ...shape, types: ["array"], items: description.shapeAt(below(media, "itemSchema")) };
}
