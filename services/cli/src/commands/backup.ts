import { resolve } from "node:path";
import { homeFiles } from "@cuebus/server/home";
import type { Manifest } from "@cuebus/server/store";
import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { UsageError } from "../errors.ts";

const MAX_NAMED = 10;

export function register(program: Command, cli: Cli): void {
  program
    .command("backup")
    .description("Copy all stored data into a new folder, while tasks go on")
    .argument("<DIR>")
    .action(async (folder: string) => {
      refuseGateway(cli);
      const store = await cli.store();
      report(cli, "Backed up", folder, await store.backUp(resolve(folder)));
      const key = placeOfKey(cli);
      cli.out.note(`Stored API credentials can be read only with ${key}, which is not in the backup. Keep it apart.`);
    });

  program
    .command("restore")
    .description("Put a backup into an empty store, with nothing running")
    .argument("<DIR>")
    .option("--replace", "Discard what the store holds")
    .option("--check", "Only check that the backup is whole")
    .action(async (folder: string, { replace = false, check = false }: { replace?: boolean; check?: boolean }) => {
      if (!check) return restore(cli, folder, replace);
      const { verifyBackup } = await import("@cuebus/server/store");
      report(cli, "Checked", folder, await verifyBackup(resolve(folder)));
    });
}

async function restore(cli: Cli, folder: string, replace: boolean): Promise<void> {
  refuseGateway(cli);
  const { out } = cli;
  const store = await cli.store({ alone: true });
  const { manifest, waiting, unreadable } = await store.restore(resolve(folder), { replace });
  const waitingTasks = waiting.map(({ tenant, task }) => ({ tenant, id: task }));
  report(cli, "Restored", folder, manifest, { waitingTasks, unreadableCredentials: unreadable });
  if (waiting.length > 0) {
    const tasks = waiting.length === 1 ? "1 unfinished task waits" : `${waiting.length} unfinished tasks wait`;
    out.note(
      `${tasks} for a person, so that nothing done since the backup is done again unasked. ` +
        'See "cuebus list --state input-required", and "cuebus get ID" for how to go on or cancel.',
    );
  }
  if (unreadable.length > 0) {
    const names = unreadable.slice(0, MAX_NAMED).map(({ tenant, api }) => `${api} (tenant ${tenant})`);
    const more = unreadable.length > MAX_NAMED ? ` and ${unreadable.length - MAX_NAMED} more` : "";
    out.note(
      `The secret key of this backup is missing here, so calls to ${names.join(", ")}${more} will fail. ` +
        `Put it in ${placeOfKey(cli)} before you serve, or register those APIs again.`,
      "yellow",
    );
  }
}

function placeOfKey({ settings: { natsUrl, secretKey, home } }: Cli): string {
  return natsUrl || secretKey ? "CUEBUS_SECRET_KEY" : homeFiles(home).secretKey;
}

/** Otherwise the command would quietly work on this machine's store, and not on the one that the user is talking to. */
function refuseGateway({ settings }: Cli): void {
  if (!settings.url || settings.natsUrl) return;
  throw new UsageError("This command works on NATS, not through a gateway. Set CUEBUS_NATS_URL, or unset CUEBUS_URL.");
}

function report({ out }: Cli, verb: string, folder: string, { createdAt, streams }: Manifest, more: object = {}): void {
  const bytes = Object.values(streams).reduce((sum, stream) => sum + stream.bytes, 0);
  if (out.json) out.data({ folder: resolve(folder), createTime: createdAt, bytes, ...more });
  else out.result(`${verb} the data of ${createdAt}: ${(bytes / 1024 / 1024).toFixed(1)} MiB in ${folder}`);
}
