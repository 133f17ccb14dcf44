import { expect, test, vi } from "vitest";
import { sift } from "./sift.ts";

const { signal } = new AbortController();
const refuse = () => Promise.reject(new Error("denied"));
const file = (name: string, text = "") => ({ name, open: async () => new File([text], name) });
const folder = (name: string, ...entries) => ({ name, list: async () => entries });

test("what stays is not walked, and what cannot be read is named", async () => {
  const list = vi.fn();
  const chosen = folder(
    "app",
    file(".gitignore", "dist"),
    ...["node_modules", "dist", ".ssh"].map((name) => ({ name, list })),
    { name: "locked", list: refuse },
    { name: "lost", open: refuse },
    folder("bare", file("config"), file("HEAD"), folder("objects")),
  );
  expect((await sift(chosen, signal)).stayed.map(({ path, reason }) => `${path} ${reason}`)).toEqual([
    ".ssh/ secret",
    "bare/config secret",
    "dist/ ignored",
    "locked/ unreadable",
    "lost unreadable",
    "node_modules/ ignored",
  ]);
  expect(list).not.toHaveBeenCalled();
});

test("nothing goes of a folder whose rules cannot be read, or that holds too much", async () => {
  await expect(sift(folder("app", { name: ".gitignore", open: refuse }), signal)).rejects.toThrow(
    "in app cannot be read",
  );
  const crowded = { name: "app", list: async () => Array(50_001).fill(file("a")) };
  await expect(sift(crowded, signal)).rejects.toThrow("app holds more than 50,000");
});
