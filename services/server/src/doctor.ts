import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf } from "@cuebus/system";
import { inspectTools } from "@cuebus/tools";
import { checkModels } from "./doctor-models.ts";
import { failure } from "./errors.ts";
import type { Finding } from "./finding.ts";
import type { Settings } from "./settings/table.ts";
import { withBubblewrap } from "./stack/parts.ts";

export type { Finding };

/** Whether a server with these settings would work on this machine. It needs no bus. */
export async function checkMachine(settings: Settings): Promise<Finding[]> {
  const checks = [
    tools(settings),
    check("home", () => home(settings)),
    sandbox(settings),
    checkModels(settings.models),
  ];
  return (await Promise.all(checks)).flat();
}

export async function check(part: string, look: () => string | Promise<string>): Promise<Finding> {
  try {
    return { part, state: "ok", detail: await look() };
  } catch (error) {
    return { part, state: "fail", detail: messageOf(error) };
  }
}

/** Only notes: whether a program that is needed works is for the parts that run it to say. */
async function tools({ natsUrl, sandbox: { driver } }: Settings): Promise<Finding[]> {
  const unneeded: Record<string, string | false | undefined> = {
    "nats-server": natsUrl && "Not needed with CUEBUS_NATS_URL.",
    bwrap: driver === "none" && "Not needed with --sandbox none.",
    "llama-server": "It is fetched if the local model is used.",
    pnpm: "It is fetched when the packages must be installed.",
    grpcurl: "Only the tests need it.",
  };
  return (await inspectTools()).map(({ name, ok, version, path, advice = "" }) => ({
    part: name,
    state: ok ? "ok" : "note",
    detail: ok ? `${version}, ${path}` : `${path ? "Not usable" : "Not found"}. ${unneeded[name] || advice}`,
  }));
}

function home({ home: folder }: Settings): string {
  let nearest = folder;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  accessSync(nearest, constants.W_OK | constants.X_OK);
  return folder;
}

function sandbox(settings: Settings): Promise<Finding> {
  return check("sandbox", async () => {
    const { probeSandbox } = await import("@cuebus/sandbox");
    const { ok, problem = "", programs } = await probeSandbox(await withBubblewrap(settings.sandbox, () => {}));
    if (!ok) throw failure(problem);
    const inside = programs.map(({ name, ok, version }) => (ok ? `${name} ${version}` : `no ${name}`)).join(", ");
    return `${settings.sandbox.driver === "none" ? "NO ISOLATION" : "A trial sandbox ran"}, with ${inside}`;
  });
}
