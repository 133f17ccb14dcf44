import type { Progress } from "@cuebus/server";
import { bytes } from "./figures.ts";
import type { Screen } from "./screen.ts";

const BAR_WIDTH = 24;

/** Shows a download or another slow step: as a bar on a terminal, and otherwise as a line for each tenth. */
export function progressDisplay(screen: Screen): (progress: Progress) => void {
  let last = { label: "", tenth: 0 };
  return ({ label, done = 0, total }) => {
    const share = total ? Math.min(1, done / total) : 0;
    const tenth = Math.floor(10 * share);
    const amount = total ? `${Math.floor(100 * share)}%, ${bytes(done)} of ${bytes(total)}` : "";
    if (label !== last.label) screen.line(label);
    else if (!screen.isLive && tenth > last.tenth) screen.line(`  ${amount}`);
    last = { label, tenth };
    screen.status(total ? `${"█".repeat(share * BAR_WIDTH).padEnd(BAR_WIDTH, "░")} ${amount}` : label);
  };
}
