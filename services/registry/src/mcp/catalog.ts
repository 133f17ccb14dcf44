// The job that makes a catalogue of an MCP server's tools.
import type { SkippedOperation } from "@cuebus/registry";
import { isJsonObject, parseExactJson } from "@cuebus/system";
import type { Operation, Shape } from "../catalog/catalog.ts";
import { flatten, type ShapeReader, shapeOf, stepsOf, valueAt } from "../catalog/shapes.ts";
import { type Listing, type StoredCatalog, storedFormOf } from "../catalog/stored.ts";
import { claimId, firstSentence, MAX_DESCRIPTION, MAX_SUMMARY, oneLine } from "../catalog/text.ts";

/** `readOnly` is left out at a registration, the only time when the server's word alone is taken for it. */
type Known = Omit<Listing, "readOnly"> & Partial<Listing>;

const textOf = (value: unknown): string => (typeof value === "string" ? value : "");

/** Each tool comes as JSON. It needs only a name: any other part that is of the wrong kind counts as absent. */
export function catalogOfTools(tools: string[], sourceBytes: number, known: Known): StoredCatalog {
  const shapes: Record<string, Shape> = {};
  const ids = new Map<string, number>();
  const vouched = known.readOnly && new Set(known.readOnly);
  const [operations, skipped]: [Operation[], SkippedOperation[]] = [[], []];
  for (const [index, tool] of tools.map(parseExactJson).filter(isJsonObject).entries()) {
    const { annotations, inputSchema, outputSchema } = tool;
    const [name, description] = [textOf(tool.name), textOf(tool.description)];
    if (name === "") {
      skipped.push({ id: `tool-${index + 1}`, route: "", cause: "It has no name." });
      continue;
    }
    const claimsToRead = isJsonObject(annotations) && annotations.readOnlyHint === true;
    operations.push({
      id: claimId(name, ids),
      summary: firstSentence(description) || oneLine(textOf(tool.title), MAX_SUMMARY),
      description: oneLine(description, MAX_DESCRIPTION),
      tags: [],
      writes: !claimsToRead || vouched?.has(name) === false,
      deprecated: false,
      input: flatten(readSchema(inputSchema, `${index}in`, shapes), shapes),
      output: isJsonObject(outputSchema) ? readSchema(outputSchema, `${index}out`, shapes) : undefined,
      tool: name,
    });
  }
  const listing = { ...known, readOnly: known.readOnly ?? readOnlyAmong(operations) };
  return storedFormOf({ format: 1, operations, shapes, skipped, listing }, sourceBytes);
}

export function readOnlyAmong(operations: Operation[]): string[] {
  return operations.flatMap(({ tool, writes }) => (writes ? [] : (tool ?? [])));
}

/** A tool's references point into its own schema. One that points anywhere else stands for any value. */
function readSchema(root: unknown, prefix: string, shapes: Record<string, Shape>): Shape {
  const references = new Set<string>();
  const reader: ShapeReader = {
    refer(reference) {
      references.add(reference);
      return prefix + reference;
    },
  };
  const shape = shapeOf(root, [], reader);
  for (const reference of references) {
    const schema = /^#($|\/)/.test(reference) ? valueAt(root, stepsOf(reference.slice(1))) : undefined;
    shapes[prefix + reference] = shapeOf(schema, [], reader);
  }
  return shape;
}
