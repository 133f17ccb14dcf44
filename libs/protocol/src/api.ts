// The public API, as generated from protos/cuebus/v1.
import { DurationSchema, type Duration as GeneratedDuration } from "@bufbuild/protobuf/wkt";
import { type MessageType, messageType } from "./api/define.ts";
import type { Plain } from "./api/plain.ts";

export type { MessageType, Rpc } from "./api/define.ts";
export * from "./gen/index.ts";

export interface Duration extends Plain<GeneratedDuration> {}
export const Duration: MessageType<Duration> = messageType(DurationSchema);
