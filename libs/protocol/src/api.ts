// The public API, as generated from protos/cuebus/v1.
export * from "./gen/cuebus/v1/event.ts";
export * from "./gen/cuebus/v1/explain.ts";
export * from "./gen/cuebus/v1/file.ts";
export * from "./gen/cuebus/v1/knowledge.ts";
export * from "./gen/cuebus/v1/message.ts";
export * from "./gen/cuebus/v1/registry.ts";
export * from "./gen/cuebus/v1/task.ts";
export * from "./gen/cuebus/v1/task_service.ts";
export * from "./gen/cuebus/v1/tenant_service.ts";
export { Duration } from "./gen/google/protobuf/duration.ts";

/** A FileDescriptorSet of the API and all that it imports. */
export const DESCRIPTORS_URL = new URL("gen/descriptors.binpb", import.meta.url);
