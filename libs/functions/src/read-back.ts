// For an agent that can read no file: without it, whatever left its prompt would be lost to it.
import { ReadArguments } from "./built-in/file-read.ts";
import { defineFunction } from "./descriptor.ts";

export const readBack = defineFunction({
  name: "read_back",
  description:
    "Read a page of a text or result of this conversation that was moved to ../context. It reads nothing else.",
  arguments: ReadArguments.shape,
  changes: false,
  givesPage: true,
  runsIn: "agent",
  run: (args, agent) => agent.readBack(args),
});
