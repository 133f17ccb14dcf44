import { FUNCTIONS } from "@cuebus/functions";
import { publishOffers } from "@cuebus/task";
import { expect, onTestFinished, test } from "vitest";
import { openApi, startApiStack } from "../apis/stack.ts";
import { checkoutWith, sh } from "../checkout/kit.ts";

/** A library with a crowded top. It has no instructions or skills, whose length is their author's choice. */
const PATHS = `
  .editorconfig .gitattributes .github/workflows/ci.yml .gitignore .pre-commit-config.yaml .readthedocs.yaml CHANGELOG.md
  CODE_OF_CONDUCT.md CONTRIBUTING.md Dockerfile LICENSE MANIFEST.in Makefile README.md SECURITY.md docs/changelog.md
  docs/index.md docs/usage.md examples/basic.py mkdocs.yml pyproject.toml requirements-dev.txt scripts/release.sh
  src/ledger/__init__.py src/ledger/accounts.py src/ledger/cli.py src/ledger/currencies.py src/ledger/report.py
  tests/conftest.py tests/test_accounts.py tests/test_currencies.py tests/test_report.py tox.ini uv.lock`;

test("the first prompt, with every optional function, a checkout and an API, is under 1,900 tokens", async () => {
  const stack = await startApiStack();
  onTestFinished(() => stack.stop());
  const paths = { "/invoices": { get: { responses: {} } } };
  await stack.register(
    "billing",
    openApi({ openapi: "3.0.0", info: { title: "Billing" }, paths }, "https://example.org"),
  );
  const functions = FUNCTIONS.filter(({ needs }) => needs).map(({ name }) => name);
  await publishOffers(stack.bus, "registry", { functions, utilities: [] });
  const folder = checkoutWith(Object.fromEntries(PATHS.match(/\S+/g).map((path) => [path, `# ${path}\n`])));
  sh(folder, "git commit -q --allow-empty -m 'Round the totals of a report'; echo more | tee -a README.md notes.txt");

  for (const agent of ["executor", "planner"]) {
    const job = stack.provider.job({});
    await (await stack.submit(job, { agent, files: [`${folder}/.`] })).result();
    const [{ request, tokens }] = job.exchanges;
    expect(request.tools).toHaveLength(FUNCTIONS.length);
    expect(job.lastPrompt).toMatch(/billing.*pyproject\.toml.*Uncommitted/s);
    // The rest is for the task's words.
    expect(tokens).toBeLessThan(1_840);
  }
});
