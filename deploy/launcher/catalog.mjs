/** @typedef {"node" | "pnpm" | "nats-server" | "bwrap" | "llama-server" | "grpcurl"} ToolName */

/**
 * @typedef {object} ToolFacts
 * @property {string[]} versionArgs
 * @property {string} advice What to install by hand.
 * @property {string} [minimum]
 * @property {string} [variable] The environment variable that names the program explicitly.
 * @property {string} [companion] A program that must lie in the same folder.
 */

/** @type {Record<ToolName, ToolFacts>} */
export const TOOLS = {
  node: {
    minimum: "24",
    // A version manager's shim picks its Node by folder, so the second line asks for the real program.
    versionArgs: ["-p", "process.version + '\\n' + process.execPath"],
    advice: "Install Node.js 24 or later (https://nodejs.org/en/download) and put it on PATH.",
  },
  pnpm: {
    minimum: "12.30.1",
    versionArgs: ["--version"],
    advice: "Install pnpm 12.30.1 or later (https://pnpm.io/installation) and put it on PATH.",
  },
  "nats-server": {
    minimum: "2.15.1",
    versionArgs: ["--version"],
    variable: "CUEBUS_NATS_SERVER",
    advice:
      "Install nats-server 2.15.1 or later (https://github.com/nats-io/nats-server/releases) and put it on PATH, " +
      "or set CUEBUS_NATS_URL to a server that is already running.",
  },
  bwrap: {
    // Earlier versions can be led out of the sandbox by a symbolic link.
    minimum: "0.12",
    versionArgs: ["--version"],
    variable: "CUEBUS_BWRAP",
    advice:
      "Install bubblewrap 0.12 or later, which needs Linux (the package bubblewrap, or " +
      "https://github.com/containers/bubblewrap/releases), or pass --sandbox none to run commands with no isolation.",
  },
  "llama-server": {
    versionArgs: ["--version"],
    variable: "CUEBUS_LLAMA_SERVER",
    companion: "llama-quantize",
    advice:
      "Install llama.cpp (https://github.com/ggml-org/llama.cpp/releases) and put llama-server and llama-quantize " +
      "on PATH, or set OPENAI_API_KEY or OPENAI_BASE_URL to use another model.",
  },
  grpcurl: {
    versionArgs: ["-version"],
    variable: "CUEBUS_GRPCURL",
    advice: "Install grpcurl (https://github.com/fullstorydev/grpcurl/releases) and put it on PATH.",
  },
};

/** @param {string} output What a program printed when asked for its version. */
export function versionIn(output) {
  return (/^version: (\d+) /m.exec(output) ?? /(\d+\.\d+(?:\.\d+)?(?:-[\w.]+)?)/.exec(output))?.[1] ?? "unknown";
}

/**
 * @param {string} version
 * @param {string} minimum
 */
export function isAtLeast(version, minimum) {
  const [numbers = "", prerelease] = version.split("-");
  const parts = numbers.split(".").map(Number);
  const difference = minimum
    .split(".")
    .map((least, index) => (parts[index] ?? 0) - Number(least))
    .find((step) => step !== 0);
  return difference === undefined ? prerelease === undefined : difference > 0;
}
