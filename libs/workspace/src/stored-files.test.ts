import { expect, test } from "vitest";
import { storedFilesOf } from "./testing.ts";

test("links are followed while they stay within the workspace", async () => {
  const files = storedFilesOf({
    "AGENTS.md": "Use tabs.",
    "CLAUDE.md": { link: "./AGENTS.md" },
    ".agents/skills/pdf/SKILL.md": "PDF",
    ".claude/skills": { link: "../.agents/skills" },
    "../notes/found.md": "A note",
    notes: { link: "../notes" },
    absolute: { link: "/AGENTS.md" },
    loop: { link: "loop" },
    lost: { link: "AGENTS.md/.." },
  });
  expect(await files.read("CLAUDE.md", 3)).toEqual({ bytes: Buffer.from("Use"), size: 9 });
  expect(files.list(".claude/skills")).toEqual([{ name: "pdf", path: ".claude/skills/pdf", kind: "folder" }]);
  expect(files.resolve(".claude/skills/../skills/pdf")).toBe(".agents/skills/pdf");
  const nowhere = files.list("").filter(({ kind }) => kind === "link");
  expect(nowhere.map(({ name }) => name)).toEqual(["absolute", "loop", "lost", "notes"]);
  expect(await files.read("../notes/found.md", 9)).toBeUndefined();
});

test.each([
  [[""], ""],
  [["repo"], "repo"],
  [["repo", "spec.pdf"], "repo"],
  [["repo", ".agents"], "repo"],
  [["repo", "other"], ""],
  [["", "repo"], ""],
  [["spec.pdf"], ""],
])("of %j, the project's root is %j", (sent, root) => {
  expect(storedFilesOf({ "repo/a": "", "other/a": "", ".agents/a": "", "spec.pdf": "" }, sent).root).toBe(root);
});
