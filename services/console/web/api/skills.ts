import type * as api from "@cuebus/protocol/api";
import { readPages, rpc } from "./http.ts";
import type { Json } from "./json.ts";

export type Skill = Json<api.Skill>;

export async function listSkills(signal?: AbortSignal): Promise<Skill[]> {
  const pages = await readPages((pageToken) => rpc("SkillService", "listSkills", { pageToken }, { signal }));
  return pages.flatMap((page) => page.skills ?? []);
}
