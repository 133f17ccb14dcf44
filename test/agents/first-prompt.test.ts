import { FUNCTIONS } from "@cuebus/functions";
import { publishOffers } from "@cuebus/task";
import { expect, onTestFinished, test } from "vitest";
import { checkoutWith, sh } from "../checkout/kit.ts";
import { startStack } from "../support/index.ts";

/** A small library. It has no instructions or skills, whose length is their author's choice. */
const PATHS = `
  .editorconfig .github/workflows/ci.yml .gitignore .pre-commit-config.yaml CHANGELOG.md CONTRIBUTING.md LICENSE Makefile
  README.md docs/index.md docs/usage.md examples/basic.py pyproject.toml scripts/release.sh src/ledger/__init__.py
  src/ledger/accounts.py src/ledger/cli.py src/ledger/report.py tests/conftest.py tests/test_accounts.py
  tests/test_report.py uv.lock`;

test("the first prompt, with every optional function and a checkout, is under 1,900 tokens", async () => {
  const stack = await startStack({ parts: ["gateway", "sandbox", "executor"] });
  onTestFinished(() => stack.stop());
  const functions = FUNCTIONS.filter(({ needs }) => needs).map(({ name }) => name);
  await publishOffers(stack.bus, "registry", { functions, utilities: [] });
  const folder = checkoutWith(Object.fromEntries(PATHS.match(/\S+/g).map((path) => [path, `# ${path}\n`])));
  sh(folder, "git commit -q --allow-empty -m 'Round the totals of a report'; echo more | tee -a README.md notes.txt");

  const job = stack.provider.job({});
  await (await stack.submit(job, { files: [`${folder}/.`] })).result();
  const [{ request, tokens }] = job.exchanges;
  expect(request.tools).toHaveLength(FUNCTIONS.length);
  expect(job.lastPrompt).toContain("pyproject.toml");
  expect(tokens).toBeLessThan(1_900);
});
