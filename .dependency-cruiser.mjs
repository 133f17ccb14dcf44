// The import rules, which keep the parts of cuebus apart. What no import shows, such as a clock, is in biome.json.

/** Tests may wire up whatever they like. */
const TESTS = "\\.test\\.tsx?$|/testing/";
const SHIPPED = "^(libs|services)/[^/]+/src/";

/** @type {(name: string, from: string, to: object, except?: string) => object} */
const forbid = (name, from, to, except) => ({
  name,
  severity: "error",
  from: { path: from, pathNot: except ? [TESTS, except] : [TESTS] },
  to,
});

export default {
  forbidden: [
    { name: "no-circles", severity: "error", from: {}, to: { circular: true } },
    // The other rules cannot judge an import that leads nowhere.
    forbid("imports-resolve", "^(libs|services|deploy)/", { couldNotResolve: true }),
    forbid("libs-know-no-service", "^libs/", { path: "^services/" }),
    forbid(
      "services-meet-on-the-bus",
      "^services/([^/]+)/",
      { path: "^services/", pathNot: "^services/$1/" },
      "^services/(server|cli)/",
    ),
    forbid("cli-knows-only-the-server", "^services/cli/", { path: "^services/(?!cli/|server/)" }),
    forbid("cli-is-a-client", "^services/cli/", { path: "^libs/(actors|agent|task|workspace|tenants|retention)/" }),
    forbid("server-knows-no-cli", "^services/server/", { path: "^services/cli/" }),
    {
      name: "nothing-from-deploy-or-test",
      severity: "error",
      from: { path: "^(libs|services)/" },
      to: { path: "^(deploy|test)/" },
    },
    // A build has no tests and no development packages. It has the console bundled already.
    forbid("builds-have-no-tests", SHIPPED, { path: TESTS }),
    forbid(
      "builds-have-only-dependencies",
      SHIPPED,
      { path: "node_modules/", dependencyTypesNot: ["npm", "npm-optional", "npm-peer", "type-only"] },
      "^services/console/src/bundle",
    ),
    forbid("only-actors-speak-nats", "^(libs|services)/", { path: "node_modules/(@nats-io|nats)/" }, "^libs/actors/"),
    forbid("actors-know-no-agent", "^libs/actors/", { path: "^libs/(?!actors/|system/)" }),
    forbid("context-is-pure", "^libs/context/", {
      pathNot: ["^libs/(context|functions|protocol|system)/", "node_modules/zod/", "^crypto$"],
    }),
    forbid("functions-are-given-their-io", "^libs/functions/", {
      pathNot: ["^libs/(functions|protocol)/", "node_modules/(zod|image-dimensions)/", "^path$"],
      dependencyTypesNot: ["type-only"],
    }),
    forbid("launcher-needs-no-install", "^(deploy/launcher|libs/tools)/", {
      pathNot: "^(deploy/launcher|libs/tools)/.*\\.mjs$",
      dependencyTypesNot: ["core", "jsdoc"],
    }),
  ],
  options: {
    // Imports of types count too.
    tsPreCompilationDeps: true,
    detectJSDocImports: true,
    doNotFollow: { path: "node_modules|/dist/" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "require", "node", "types"] },
  },
};
