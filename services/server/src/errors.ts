import { CuebusError } from "@cuebus/system";

export const badSetting = (message: string): CuebusError => new CuebusError("misconfigured", "BAD_SETTING", message);

export const failure = (message: string): CuebusError => new CuebusError("unavailable", "SERVER_FAILED", message);
