import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import { cacheFolder } from "./libs/tools/src/folders.mjs";

const root = import.meta.dirname;
const files = globSync("{libs,services,deploy,test}/**/*.test.ts", {
  cwd: root,
  exclude: ["**/node_modules", "test/live", "test/containers"],
});

/** These install the packages as users do, which is too slow for a whole `npm test`. */
const INSTALLS = ["test/package/install.test.ts", "test/package/python.test.ts"];

/** Most files share a process, which spares each the loading and warming of the same code. */
function projectOf(file: string): string {
  if (INSTALLS.includes(file)) return "installs";
  // A browser is too slow for it as well.
  if (file.startsWith("test/console/")) return "console";
  const source = readFileSync(join(root, file), "utf8");
  if (/\bvi\.(mock|doMock)\b/.test(source)) return "mocked";
  return /\bvi\.(?!wait)|process\.env\.\w+ =/.test(source) ? "alone" : "shared";
}

const project = (name: string) => ({
  extends: true as const,
  test: {
    name,
    include: files.filter((file) => projectOf(file) === name),
    isolate: name !== "shared" && name !== "console",
    // Node loads the code as it does for users, from its compile cache. Only a module's replacement needs Vite.
    experimental: { viteModuleRunner: name === "mocked", nodeLoader: false },
  },
});

/** So that no long file is left to run alone at the end. */
class LongFirst extends BaseSequencer {
  override async sort(specifications: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number =>
      ["test", "services", "deploy", "libs"].findIndex((folder) => moduleId.startsWith(join(root, folder)));
    return (await super.sort(specifications)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    projects: ["mocked", "alone", "shared", "installs", "console"].map(project),
    // V8 begins with a small heap, and would spend a tenth of the time collecting it.
    execArgv: ["--initial-old-space-size=512", "--min-semi-space-size=32"],
    sequence: { sequencer: LongFirst },
    env: {
      // For the replicas and jobs that tests start, as the launcher has it for users.
      NODE_COMPILE_CACHE: join(cacheFolder(), "compiled"),
      // The clouds' credential libraries would otherwise look for a metadata server.
      AWS_EC2_METADATA_DISABLED: "true",
      METADATA_SERVER_DETECTION: "none",
      AZURE_TOKEN_CREDENTIALS: "EnvironmentCredential",
    },
    // Tests start real servers and sandboxes, so a timeout only guards against a hang.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    // On two cores. Many tests mostly wait, as for a lease to end.
    maxWorkers: 3,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
