import { resolve } from "node:path";
import { backUp, type Manifest, restore, verifyBackup } from "@cuebus/actors/backup";
import { homeFiles } from "@cuebus/server/home";
import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { UsageError } from "../errors.ts";

export function register(program: Command, cli: Cli): void {
  program
    .command("backup")
    .description("Copy all stored data into a new folder, while tasks go on")
    .argument("<DIR>")
    .action(async (folder: string) => {
      refuseGateway(cli);
      report(cli, "Backed up", folder, await backUp(await cli.bus(), resolve(folder)));
      const { natsUrl, secretKey, home } = cli.settings;
      const key = natsUrl || secretKey ? "CUEBUS_SECRET_KEY" : homeFiles(home).secretKey;
      cli.out.note(`Stored API credentials can be read only with ${key}, which is not in the backup. Keep it apart.`);
    });

  program
    .command("restore")
    .description("Put a backup into an empty store, with nothing running")
    .argument("<DIR>")
    .option("--replace", "Discard what the store holds")
    .option("--check", "Only check that the backup is whole")
    .action(async (folder: string, { replace = false, check = false }: { replace?: boolean; check?: boolean }) => {
      if (check) return report(cli, "Checked", folder, await verifyBackup(resolve(folder)));
      refuseGateway(cli);
      report(cli, "Restored", folder, await restore(await cli.bus({ alone: true }), resolve(folder), { replace }));
    });
}

/** Otherwise the command would quietly work on this machine's store, and not on the one that the user is talking to. */
function refuseGateway({ settings }: Cli): void {
  if (!settings.url || settings.natsUrl) return;
  throw new UsageError("This command works on NATS, not through a gateway. Set CUEBUS_NATS_URL, or unset CUEBUS_URL.");
}

function report({ out }: Cli, verb: string, folder: string, { createdAt, streams }: Manifest): void {
  const bytes = Object.values(streams).reduce((sum, stream) => sum + stream.bytes, 0);
  if (out.json) out.data({ folder: resolve(folder), createTime: createdAt, bytes });
  else out.result(`${verb} the data of ${createdAt}: ${(bytes / 1024 / 1024).toFixed(1)} MiB in ${folder}`);
}
