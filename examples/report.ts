// Has a report written on a web server's log, shows each call, and saves the files that the task made.
import { CuebusClient } from "@cuebus/client";
import { z } from "zod";

const task = await new CuebusClient().submit("Which path fails most? Write what you find to report.md.", {
  files: ["access.log"],
  schema: z.object({ path: z.string(), failures: z.int() }),
  limits: { maxSteps: 30 },
  unattended: true,
});
for await (const { kind } of task.events()) {
  if (kind?.$case === "toolCallStarted") console.log(`step ${kind.value.step}: ${kind.value.toolCall?.name}`);
}
const { path, failures } = await task.result();
const { saved } = await task.download("out", { changedOnly: true });
console.log(`${path} failed ${failures} times. Saved: ${saved.join(", ")}`);
