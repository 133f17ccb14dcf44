export { lastApplied, noteApplied, readApplied } from "./applied.ts";
export { deleteTask, watchDeletions } from "./delete-task.ts";
export { isDeleted, joinThread } from "./members.ts";
export { RetentionSettings } from "./settings.ts";
export { expiredThrough, type Retention, type RetentionOptions, startRetention, sweep } from "./sweep.ts";
export { noteUpload } from "./uploads.ts";
