import { type CallOptions, readPages, rpc } from "../api/http.ts";
import type { Key } from "../api/json.ts";
import { visible } from "../state/format.ts";

/** The oldest first, revoked ones too. */
export async function readKeys(tenantId: string | undefined, options?: CallOptions): Promise<Key[]> {
  const request = { tenantId, includeRevoked: true, pageSize: 1_000 };
  const pages = await readPages((pageToken) => rpc("TenantService", "listKeys", { ...request, pageToken }, options));
  return pages.flatMap((page) => page.keys ?? []);
}

export const titleOf = ({ name, id = "" }: Key): string => visible(name || id);
