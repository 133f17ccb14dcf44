export const FORM = "application/x-www-form-urlencoded";
export const MULTIPART = "multipart/form-data";

/** One type or range, fit for a header. */
export function isMediaType(text: string): boolean {
  return /^[\w.+*!#$&^-]+\/[\w.+*!#$&^-]+( *;[ -~]*)?$/.test(text) && text.length <= 200;
}

/** Without its parameters. */
export function essenceOf(mediaType: string): string {
  return mediaType.replace(/;.*/s, "").trim().toLowerCase();
}

export function isJson(mediaType: string): boolean {
  return /[/+]json$/.test(essenceOf(mediaType));
}

export function isJsonPatch(mediaType: string): boolean {
  return essenceOf(mediaType) === "application/json-patch+json";
}

export function isJsonSequence(mediaType: string): boolean {
  return /[/+](x-)?(jsonl|jsonlines|ndjson|json-seq)$/.test(essenceOf(mediaType));
}

export function isYaml(mediaType: string): boolean {
  return /[/+](x-)?yaml$/.test(essenceOf(mediaType));
}

export function isForm(mediaType: string): boolean {
  return essenceOf(mediaType) === FORM;
}

export function isMultipart(mediaType: string): boolean {
  return /^multipart\//i.test(mediaType);
}

/** Whether a JSON value can be written in it. */
export function isStructured(mediaType: string): boolean {
  return [isJson, isJsonSequence, isYaml, isForm, isMultipart].some((test) => test(mediaType)) || mediaType === "*/*";
}

/** The media types that an operation takes or gives, from the one that JSON arguments express best. */
export function inOrderOfPreference(mediaTypes: string[]): string[] {
  const tests = [
    (type: string) => type === "application/json",
    (type: string) => isJson(type) && !isJsonPatch(type) && !type.includes("*"),
    (type: string) => isJson(type) && !isJsonPatch(type),
    isJson,
    isMultipart,
    isForm,
    () => true,
  ];
  const rankOf = (type: string): number => tests.findIndex((test) => test(type));
  return mediaTypes.toSorted((a, b) => rankOf(a) - rankOf(b));
}
