import { CuebusError, messageOf } from "@cuebus/system";

const USE_A_PROVIDER =
  "To use a provider instead of a local model, set OPENAI_API_KEY, or OPENAI_BASE_URL for any Chat Completions server.";

/** The model named, or a setting for it, cannot work. */
export function unusable(message: string): CuebusError {
  return new CuebusError("misconfigured", "LOCAL_MODEL_UNUSABLE", message);
}

/** The same request may work later, or elsewhere. */
export function unavailable(message: string, cause?: unknown): CuebusError {
  return new CuebusError("unavailable", "LOCAL_MODEL_UNAVAILABLE", message, { cause });
}

/** `why` is a clause, such as "its RoPE scaling is yarn". */
export function unconvertible(why: string): CuebusError {
  return unusable(
    `The model cannot be converted: ${why}. Set CUEBUS_MODEL to a GGUF file, or to a repository that has one.`,
  );
}

/** Whatever went wrong, a person gets the cause and the way round it. */
export function withProviderAdvice(error: unknown): CuebusError {
  const { kind, reason, message } =
    error instanceof CuebusError ? error : unavailable(`The local model could not be set up: ${messageOf(error)}`);
  return new CuebusError(kind, reason, `${message}\n${USE_A_PROVIDER}`, { cause: error });
}
