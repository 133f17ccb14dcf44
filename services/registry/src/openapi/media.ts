export const FORM = "application/x-www-form-urlencoded";

export function isJson(mediaType: string): boolean {
  return /^[^;]*[/+]json\s*(;|$)/i.test(mediaType);
}

export function isForm(mediaType: string): boolean {
  return mediaType.toLowerCase().startsWith(FORM);
}

export function isMultipart(mediaType: string): boolean {
  return /^multipart\//i.test(mediaType);
}

/** Of the media types that an operation takes or gives, the one that JSON arguments express best. */
export function preferredType(mediaTypes: string[]): string | undefined {
  const tests = [(type: string) => type === "application/json", isJson, isMultipart, isForm, () => true];
  return tests.map((test) => mediaTypes.find(test)).find((type) => type !== undefined);
}
