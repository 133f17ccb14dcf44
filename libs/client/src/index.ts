export * as api from "./api.ts";
export { CuebusClient, type SubmitOptions } from "./client.ts";
export type { CallOptions, ClientOptions } from "./connection.ts";
export { ApiError, ClientError, type Conflict, ConflictError, type StatusName, TaskError } from "./errors.ts";
export type { Applied, Saved } from "./files/apply.ts";
export type { FileSource, Sent, UploadOptions } from "./files/upload.ts";
export type { JsonSchema, TypedSchema } from "./schema.ts";
export { allPages, type Init, type Service } from "./service.ts";
export { type FileSelection, hasEnded, type TaskHandle, textOf } from "./task-handle.ts";
