#!/usr/bin/env node
import Module from "node:module";
import { join } from "node:path";
import { cacheFolder } from "../../libs/tools/src/folders.mjs";
import { handOver } from "./hand-over.mjs";
import { toolsFor } from "./needs.mjs";
import { leaveNpmScript } from "./npm-script.mjs";
import { giveUp, setUp } from "./setup.mjs";

const args = process.argv.slice(2);
const callerFolder = leaveNpmScript("start");
if (callerFolder) {
  process.chdir(callerFolder);
  process.env.PWD = callerFolder;
}

const { node, root } = await setUp({ ahead: toolsFor(args, process.env) }).catch(giveUp);

// The variable reaches a new Node, and the call this one, where it has the cache at all.
process.env.NODE_COMPILE_CACHE ||= join(cacheFolder(), "compiled");
Module.enableCompileCache?.(process.env.NODE_COMPILE_CACHE);

await handOver(node, join(root, "services/cli/src/main.ts"), args, { underNpm: callerFolder !== undefined });
