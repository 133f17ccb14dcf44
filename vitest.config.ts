import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{libs,services,deploy,test}/**/*.test.ts"],
    exclude: ["**/node_modules/**", "test/live/**"],
    // Tests start real servers and sandboxes, so a timeout only guards against a hang.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    // On two cores. Many tests mostly wait, as for a lease to end.
    maxWorkers: 3,
    // The clouds' credential libraries would otherwise look for a metadata server.
    env: {
      AWS_EC2_METADATA_DISABLED: "true",
      METADATA_SERVER_DETECTION: "none",
      AZURE_TOKEN_CREDENTIALS: "EnvironmentCredential",
    },
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
