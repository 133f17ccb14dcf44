import { readPages, rpc } from "../api/http.ts";
import type { Api } from "../api/json.ts";
import { type Loaded, useLive } from "../ui/hooks.ts";

export const useApis = (): Loaded<Api[]> =>
  useLive(async (signal) => {
    const pages = await readPages((pageToken) => rpc("RegistryService", "listApis", { pageToken }, { signal }));
    return pages.flatMap((page) => page.apis ?? []);
  }, "");
