import { explain } from "@cuebus/system";
import type { Cli } from "../cli.ts";
import { exitStatusOf } from "../errors.ts";

/** One that the client refuses, or the service for one of these reasons, does not keep the others from their turn. */
export function eachInTurn(cli: Cli, reasons: RegExp) {
  return async (names: string[], act: (name: string) => Promise<void>): Promise<void> => {
    for (const name of names) {
      await act(name).catch((error) => {
        if (error.name !== "ClientError" && !reasons.test(error.reason)) throw error;
        cli.out.note(explain(error), "red");
        cli.status = exitStatusOf(error);
      });
    }
  };
}
