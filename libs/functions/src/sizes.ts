/** An output longer than this is offloaded, unless its call asks for more. */
export const OFFLOAD_CHARS = 8_000;
/** The most text that one result brings into the prompt. */
export const PAGE_BYTES = 32_000;
