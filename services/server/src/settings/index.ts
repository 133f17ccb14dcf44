export { DURATION_ADVICE, parseDuration } from "@cuebus/system";
export { duration } from "./duration.ts";
export { type Configuration, loadSettings, parseSettings } from "./load.ts";
export { DEFAULT_GRPC, DEFAULT_HTTP, ROLES } from "./sections.ts";
export { ROWS, type Row, type Settings, secretsOf, valueIn } from "./table.ts";
export { defaultOf, written } from "./written.ts";
