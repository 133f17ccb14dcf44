import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { gate, shell } from "../support/index.ts";
import { visitConsole } from "./visit.ts";

const ui = visitConsole();
const { job, open, press, follow, sees, region } = ui;

const PNG = readFileSync(new URL("../../docs/console.png", import.meta.url));
const LONG_NAME = `${"quarterly-reconciliation-".repeat(5)}.py`;
const CHART = `<svg xmlns="http://www.w3.org/2000/svg" width="240" height="40" onload="document.title = 'ran'">
  <script>document.title = "ran"</script><image href="https://far.test/a.png"/><rect width="160" height="40" fill="teal"/>
</svg>`;

async function finished(script, files = {}, options = {}) {
  const attached = Object.entries(files).map(([path, content]) => ({ path, content }));
  const task = await ui.stack.client.submit(job(script).prompt, { files: attached, ...options });
  await task.result();
  return `/tasks/${task.id}`;
}

const role = (kind, name) => ui.page.getByRole(kind, { name, exact: true });
const isDrawn = (alt) =>
  ui.page.waitForFunction((alt) => document.querySelector(`img[alt="${alt}"]`)?.naturalWidth, alt);

async function copied(name = "Copy") {
  await ui.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await press(name);
  await sees("Copied", role("button", name).locator(".."));
  return ui.page.evaluate(() => (window.clipboard ?? navigator.clipboard).readText());
}

async function downloaded() {
  const [download] = await Promise.all([ui.page.waitForEvent("download"), press("Download")]);
  return [download.suggestedFilename(), readFileSync(await download.path(), "utf8")];
}

test("hostile Markdown stays inert, and none of its words is lost", async () => {
  const html = [
    "<script>document.title = 'ran'</script>",
    `<img src=x onerror="document.title = 'ran'">`,
    '<iframe src="/"></iframe><form id="location"><style>* { display: none }</style>',
  ];
  const answer = `${html.join("\n\n")}

[script](javascript:document.title='ran') [entity](java&#115;cript:alert(1)) <javascript:alert(1)> [data](data:text/html,a)
[route](#/tasks?key=theirs) [console](${ui.origin}/#/keys) [alias](http://localhost:7421/#key=theirs) [up](../../../etc/passwd)

![remote](https://far.test/a.png?secret) ![bare](//far.test/b.png) ![inline](data:image/svg+xml,a) ![chart](chart.svg)

[https://bank.test](https://far.test/login 'x" onclick="alert(1)') reversed&#x202e;

# location

\`\`\`html" onmouseover="alert(1)
</code><script>alert(1)</script>
\`\`\``;
  await open(await finished({ answer }, { "chart.svg": CHART }));
  await isDrawn("chart");
  const markdown = ui.page.locator(".markdown");
  await markdown.locator(".hljs-name").first().waitFor();
  const text = await markdown.textContent();
  for (const words of [...html, "https://bank.test (far.test/login)", "Remote picture", "reversed‹U+202E›"]) {
    expect(text).toContain(words);
  }
  expect(
    await markdown.locator("script, iframe, form, style, svg, [id], [name], [onclick], [onmouseover]").count(),
  ).toBe(0);
  expect(await markdown.locator("a").evaluateAll((all) => all.map((a) => `${a.href} ${a.target} ${a.rel}`))).toEqual(
    ["a.png?secret", "b.png", "login"].map((path) => `https://far.test/${path} _blank noopener noreferrer`),
  );
  // With no address left, the one picture cannot be opened as a page of the console's origin.
  const tab = await ui.page.context().newPage();
  await expect(tab.goto(await markdown.locator("img").getAttribute("src"))).rejects.toThrow("ERR_FILE_NOT_FOUND");
  expect(await ui.page.title()).not.toBe("ran");
});

test("an answer is rendered, copied and saved, and leads to files that are shown as their kind is best read", async () => {
  const code = `print("${"a long line ".repeat(12)}")`;
  const answer = `# Invoices in Zürich

Two do not match[^why], says [the report](/task/workspace/out/report.md).

| Supplier | Owed | ${"A wide column | ".repeat(6)}
| - | -: | ${"- | ".repeat(6)}
| Müller<br>AG | 1,200.50 |

- [x] Read the ledger

\`\`\`python
${code}
\`\`\`

[^why]: By amount.`;
  const rows = `\ufeffname;amount\r\n"Keller;\nSöhne";1,5\r\n${"other;2\r\n".repeat(500)}`;
  const files = {
    "out/report.md": "## Detail\n\n![shot](../shot.png) ![gone](gone.png) [rows](rows.csv) [folder](../src/)",
    "out/rows.csv": rows,
    "out/wide.csv": Buffer.from("\ufeffOrt\tPreis\r\nZürich\t5 €\r\n", "utf16le"),
    "out/western.csv": Buffer.from("Ort;Preis\r\nZürich;5\r\n", "latin1"),
    "shot.png": PNG,
    [`src/${LONG_NAME}`]: "def total(): pass\n",
  };
  const scripts = [];
  ui.page.on("request", (sent) => scripts.push(...(/\w+(?=\.js$)/.exec(sent.url()) ?? [])));
  await open(await finished({ steps: [shell(`echo 'x = 1' >> src/${LONG_NAME}`)], answer }, files));
  await role("heading", "Invoices in Zürich").waitFor();
  await sees("print", ui.page.locator(".hljs-built_in"));
  expect(scripts).toContain("markdown");
  expect(scripts).not.toContain("table");
  expect(await ui.page.getByRole("cell").first().innerText()).toBe("Müller\nAG");
  expect(await role("checkbox", "Done").isChecked()).toBe(true);
  const address = ui.page.url();
  await follow("[1]");
  expect([ui.page.url(), await ui.page.locator(":focus").textContent()]).toEqual([address, "By amount. back"]);
  await ui.audit("reading-answer");
  expect(await copied("Copy code")).toBe(code);
  // As on plain HTTP from another machine.
  await ui.page.evaluate(() => {
    window.clipboard = navigator.clipboard;
    delete Navigator.prototype.clipboard;
  });
  expect(await copied()).toBe(answer);
  expect(await downloaded()).toEqual(["answer.md", answer]);
  await press("Source");
  await sees("# Invoices in Zürich");
  await press("Source");

  await follow("the report");
  await isDrawn("shot");
  await sees('The task has no file "out/gone.png"');
  await role("link", "rows").click();
  await sees("1–500 of 501 rows, 2 columns");
  await press("Last");
  await sees("501–501 of 501");
  expect(await downloaded()).toEqual(["rows.csv", rows]);
  await follow("wide.csv");
  await role("cell", "Zürich").waitFor();
  await follow("western.csv");
  await sees("could not be read as UTF-8");
  await follow("report.md");
  await role("link", "folder").click();
  await ui.page.waitForURL(/filter=src%2F/);
  await region("File list").getByRole("link").click();
  await sees("def", region("Content").locator(".hljs-keyword"));
  await ui.audit("reading-files");
  await ui.page.setViewportSize({ width: 390, height: 844 });
  const isWhole = (select) => select.offsetWidth >= 100 && select.getBoundingClientRect().right < innerWidth;
  expect(await ui.page.getByLabel("Folder", { exact: true }).evaluate(isWhole)).toBe(true);
  await follow("Changes");
  await sees("+x = 1", region("Patch"));
  await ui.audit("reading-changes");
  expect(await copied()).toContain("+x = 1");
});

test("the pictures of an open file follow the task's work", async () => {
  const held = gate();
  const draw = shell("sed -i s/240/300/ old.svg && cp old.svg new.svg");
  const files = Object.entries({ "a.md": "![old](old.svg) ![new](new.svg)", "old.svg": CHART });
  const task = await ui.stack.client.submit(job({ steps: [() => held.pass().then(() => draw)] }).prompt, {
    files: files.map(([path, content]) => ({ path, content })),
  });
  await open(`/tasks/${task.id}?tab=files&file=a.md`);
  await sees('The task has no file "new.svg"');
  held.open();
  await isDrawn("new");
  await expect.poll(() => role("img", "old").evaluate((picture) => picture.naturalWidth)).toBe(300);
});

test("a result keeps every digit, and what is too large, deep or slow says so and can still be had whole", async () => {
  const result = { id: JSON.rawJSON("12345678901234567890123") };
  await open(await finished({ result }, {}, { schema: { type: "object" } }));
  await sees("12345678901234567890123", ui.page.locator(".hljs-number"));
  await role("link", "Files").click();
  await sees("No files");
  await ui.audit("reading-files-empty");

  // Too large to stand in the task. The spaces are nothing to draw.
  const answer = `# Long\n\n${" ".repeat(1_100_000)}\nend`;
  const files = {
    "deep.md": `${">".repeat(500)} at the bottom`,
    "many.md": "![](a.png) ".repeat(101),
    "a.png": "no",
    "slow.csv": "a,b",
  };
  const path = await finished({ answer }, files);
  await open(path);
  await role("heading", "Long").waitFor();
  await sees("This is only the start.");
  expect((await copied()) === answer).toBe(true);
  await open(`${path}?tab=files&file=deep.md`);
  await sees("It nests more than 40 deep.");
  await sees("at the bottom");
  await follow("many.md");
  await sees("It is damaged");
  await sees("Only the first 100 pictures");

  await ui.page.clock.install();
  await ui.page
    .context()
    .route("**/table.js", (route) => route.fulfill({ contentType: "text/javascript", body: 'postMessage("ready")' }));
  await follow("slow.csv");
  await expect
    .poll(
      async () => {
        await ui.page.clock.fastForward(10_000);
        return region("File").textContent();
      },
      { timeout: 30_000 },
    )
    .toMatch(/It takes over 10 s to read.*a,b/);
});
