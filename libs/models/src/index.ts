export type { Delta } from "./adapter.ts";
export { completeMending } from "./complete-mending.ts";
export { costOf } from "./cost.ts";
export type { CompleteOptions } from "./exchange.ts";
export { mendFor } from "./mend.ts";
export { ModelError, type ModelErrorKind } from "./model-error.ts";
export { createModels, type Models } from "./models.ts";
export { type AttemptHistory, type NextAttempt, nextAttempt } from "./next-attempt.ts";
export { chooseProvider, ModelOverrides, type ModelSettings } from "./settings.ts";
