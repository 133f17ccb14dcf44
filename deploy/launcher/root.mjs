import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** The checkout, build or package that this launcher belongs to. */
export const ROOT = resolve(fileURLToPath(import.meta.url), "../../..");
