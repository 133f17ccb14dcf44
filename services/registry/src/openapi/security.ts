// What a description says about credentials.
import type { Placement } from "@cuebus/registry";
import { z } from "zod";
import { isRecord } from "../catalog/shapes.ts";
import { below, type Description, type Part } from "./description.ts";
import { type Root, Words } from "./objects.ts";

const SecurityScheme = z.object({ type: Words, scheme: Words, in: Words, name: Words });

/** The first scheme that the description requires, of all operations or of one, or else that it defines. */
export async function describedCredential(description: Description, root: Part<Root>): Promise<Placement | undefined> {
  const defined = Object.keys(root.value.components?.securitySchemes ?? {});
  const operations = Object.values(root.value.paths).flatMap((item) => (isRecord(item) ? Object.values(item) : []));
  const options = [root.value, ...operations].flatMap((owner) => (isRecord(owner) ? owner.security : []));
  const required = options.flatMap((option) => (isRecord(option) ? Object.keys(option) : []));
  const name = required.find((candidate) => defined.includes(candidate)) ?? defined[0];
  if (name === undefined) return undefined;
  const { value } = await description.read(below(root, "components", "securitySchemes", name), SecurityScheme);
  if (value.type === "apiKey" && (value.in === "header" || value.in === "query" || value.in === "cookie")) {
    return { scheme: value.in, name: value.name ?? undefined };
  }
  return { scheme: value.scheme?.toLowerCase() === "basic" ? "basic" : "bearer" };
}
