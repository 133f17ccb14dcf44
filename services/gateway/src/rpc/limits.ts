// What the API takes and gives. docs/configuration.md states these.
export const KIB = 2 ** 10;
export const MIB = 2 ** 20;

export const MAX_REQUEST_BYTES = 32 * MIB;
export const MAX_REQUEST_VALUES = 250_000;
/** In protobuf, a value of JSON takes up to four fields. */
export const MAX_REQUEST_FIELDS = 4 * MAX_REQUEST_VALUES;
/** Of a task, a steering message, an answer to a question, or a whole conversation that is brought along. */
export const MAX_TEXT_BYTES = 16 * MIB;
export const MAX_HISTORY_MESSAGES = 10_000;
export const MAX_INSTRUCTION_BYTES = 256 * KIB;
export const MAX_SCHEMA_BYTES = 256 * KIB;
/** Protobuf decoders stop at 100 levels, and a level of JSON takes three. */
export const MAX_JSON_DEPTH = 30;
export const MAX_METADATA_BYTES = 16 * KIB;
export const MAX_LIST_BYTES = 64 * KIB;
export const MAX_NAME_CHARS = 256;
export const MAX_COMMENT_CHARS = 16_000;

/** Longer texts are cut in events, and read whole with ReadArtifact. */
export const EVENT_TEXT_CHARS = 64_000;
/** A larger answer, or message of a prompt, goes by reference. */
export const INLINE_BYTES = MIB;
/** Of each message of a stream of bytes. */
export const PIECE_BYTES = 512 * KIB;
