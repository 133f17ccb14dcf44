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

test("of files that are read together, each is judged by its own bytes", async () => {
  const key = `-----BEGIN PRIVATE KEY-----\n${"A".repeat(64)}\n`;
  const gone = { name: "gone", open: async () => Object.assign(new File([], "gone"), { arrayBuffer: refuse }) };
  const many = Array.from({ length: 40 }, (_, n) => file(`f${n}`, "x".repeat(n * 2_000)));
  const { files, stayed } = await sift(folder("app", ...many, file("k", key), gone, file("run", "#!/bin/sh")), signal);
  expect(stayed.map(({ path, reason }) => `${path} ${reason}`)).toEqual(["gone unreadable", "k secret"]);
  expect([files.length, files.filter((one) => one.isExecutable).map(({ path }) => path)]).toEqual([41, ["run"]]);
});

test("nothing goes of a folder whose rules cannot be read, or that holds too much", async () => {
  await expect(sift(folder("app", { name: ".gitignore", open: refuse }), signal)).rejects.toThrow(
    "in app cannot be read",
  );
  const crowded = { name: "app", list: async () => Array(50_001).fill(file("a")) };
  await expect(sift(crowded, signal)).rejects.toThrow("app holds more than 50,000");
});
