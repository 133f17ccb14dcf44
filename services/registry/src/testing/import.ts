import { createLoader, urlOfFile } from "../openapi/files.ts";
import { readDescription } from "../openapi/read.ts";
import { fileOf } from "./rig.ts";

/** Imports `files`, a map from path to content with the root first, with no network. */
export async function importFiles(files, baseUrl = "https://api.example/base") {
  const given = Object.entries(files).map(([path, content]) => fileOf(content, path));
  const load = createLoader(given, () => Promise.reject(new Error("Nothing may be fetched.")));
  const place = async ({ schemes }) => schemes.map(({ placement }) => placement);
  const options = { load, baseUrl: baseUrl ? new URL(baseUrl) : undefined, place };
  const imported = await readDescription(urlOfFile(given[0]), { ...options, caller: [] });
  return { ...imported, catalog: JSON.parse(imported.catalog.json) };
}
