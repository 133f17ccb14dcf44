// Rewrites src/gen from the protos: the TypeScript types, and the descriptors that reflection serves.
import { execFileSync } from "node:child_process";
import { join } from "node:path";

const root = join(import.meta.dirname, "../../..");

function buf(...args: string[]): void {
  execFileSync(join(root, "node_modules/.bin/buf"), args, { cwd: root, stdio: "inherit" });
}

buf("generate");
buf("build", "--as-file-descriptor-set", "--output", "libs/protocol/src/gen/descriptors.binpb");
