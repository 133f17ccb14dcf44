// Preloaded into a process: it dies, as by kill -9, just before it would journal a record that matches CRASH_ON.
import { Journals } from "../../libs/actors/src/journal/journals.ts";

const { append } = Journals.prototype;

Journals.prototype.append = function (key, head, json) {
  if (json.includes(process.env.CRASH_ON)) process.kill(process.pid, "SIGKILL");
  return append.call(this, key, head, json);
};
