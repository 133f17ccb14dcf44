// Arguments that several functions take.
import { z } from "zod";

export const Path = z.string().min(1).describe("Relative, such as a.txt");

export const Query = z.string().trim().min(1).max(1_000);

/** Models number their steps as often as they name them. */
export const StepId = z.preprocess((id) => (typeof id === "number" ? String(id) : id), z.string().min(1).max(100));
