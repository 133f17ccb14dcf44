// The first module of the Node that the launcher hands over to. Unlike --import, it does not spread to the workers and
// forks of the script.
import { runHere } from "./hand-over.mjs";
import { dropSignalEchoes } from "./signals.mjs";

const [mode, script = "", ...args] = process.argv.slice(2);

if (mode !== "alone") dropSignalEchoes();
if (mode === "child") {
  // The launcher holds the far end of this pipe, and goes first only when it is killed outright. We follow it in kind,
  // so that our ports and locks are free for a restart.
  const { Socket } = await import("node:net");
  const follow = () => process.kill(process.pid, "SIGKILL");
  new Socket({ fd: 3 }).on("error", follow).on("end", follow).resume().unref();
}
await runHere(script, args);
