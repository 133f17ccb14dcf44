// A task's results: the files that it made, and then its answer.
import type { Artifact, Part } from "@a2a-js/sdk";
import type * as api from "@cuebus/protocol/api";
import { holdsLongNumber, isJsonObject, nestsDeeper, parseExactJson } from "@cuebus/system";
import { lookup } from "mime-types";
import { readArtifact } from "../files/artifacts.ts";
import { ANSWER_ID } from "../present/status.ts";
import { EVENT_TEXT_CHARS, KIB, MAX_JSON_DEPTH, MIB } from "../rpc/limits.ts";
import type { Call } from "../rpc/service.ts";
import type { Tasks } from "../tasks/tasks.ts";
import { type Place, part, textPart, urlPart } from "./parts.ts";

/** With the answer and the history, a task stays under the 4 MB that clients take in one message. */
const INLINE = { files: 50, fileBytes: 256 * KIB, bytes: MIB };

export function artifact(artifactId: string, name: string, parts: Part[]): Artifact {
  return { artifactId, name, parts, description: "", metadata: undefined, extensions: [] };
}

/** With a `reader`, small files come as bytes. The others come as URLs. */
export async function artifactsOf(
  place: Place,
  ours: api.Artifact[],
  reader?: { tasks: Tasks; call: Call },
): Promise<Artifact[]> {
  const artifacts: Artifact[] = [];
  let { files, bytes } = INLINE;
  for (const { artifactId, name, sizeBytes } of ours.filter((one) => one.artifactId !== ANSWER_ID)) {
    const mediaType = lookup(`/${name}`) || "application/octet-stream";
    let file = urlPart(place, artifactId, mediaType, name);
    if (reader && files > 0 && sizeBytes <= Math.min(INLINE.fileBytes, bytes)) {
      const pieces = await readArtifact(reader.tasks, { taskId: place.taskId, artifactId }, reader.call);
      file = part({ $case: "raw", value: Buffer.concat(await Array.fromAsync(pieces)) }, mediaType, name);
      files--;
      bytes -= sizeBytes;
    }
    artifacts.push({ ...artifact(artifactId, name, [file]), metadata: { sizeBytes } });
  }
  const answer = ours.find(({ artifactId }) => artifactId === ANSWER_ID);
  return answer ? [...artifacts, artifact(ANSWER_ID, ANSWER_ID, answerParts(place, answer.parts))] : artifacts;
}

function answerParts(place: Place, [first, second]: api.Part[]): Part[] {
  if (first?.content?.$case !== "text") return [urlPart(place, ANSWER_ID, first?.mediaType ?? "")];
  const text = first.content.value;
  const dataPart = (value: unknown): Part => part({ $case: "data", value }, "application/json");
  if (second?.content?.$case === "data") {
    const written = part(first.content, first.mediaType);
    // A data part has only doubles, and in JSON one that holds null is no part at all.
    if (second.content.value === null) return [written];
    return [dataPart(second.content.value), ...(holdsLongNumber(parsed(text)) ? [written] : [])];
  }
  // A2A has no field for a schema, so most clients can ask for JSON only in words.
  const value = text.length <= EVENT_TEXT_CHARS ? parsed(text) : undefined;
  const isData = isJsonObject(value) && !nestsDeeper(value, MAX_JSON_DEPTH) && !holdsLongNumber(value);
  return [...(isData ? [dataPart(value)] : []), textPart(text)];
}

function parsed(text: string): unknown {
  try {
    return parseExactJson(text);
  } catch {
    return undefined;
  }
}
