import { accessSync, constants, existsSync, readdirSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { isAtLeast, TOOLS } from "./catalog.mjs";
import { READY_LINK, toolFolder } from "./folders.mjs";
import { probe } from "./probe.mjs";
import { messageOf } from "./setup-error.mjs";

/** @import { ToolName } from "./catalog.mjs" */
/** @typedef {{ path: string, version: string, problem?: string }} Candidate It suits if it has no `problem`. */

/**
 * Looks for a tool that is already here: the one that its variable names, or else on PATH, then in the cache.
 * @param {ToolName} name
 * @returns {Promise<{ tool?: import("./probe.mjs").Tool, rejected: Candidate[] }>}
 */
export async function locate(name) {
  if (name === "node" && isAtLeast(process.versions.node, TOOLS.node.minimum ?? "")) {
    return { tool: { path: process.execPath, version: process.versions.node }, rejected: [] };
  }
  const named = namedProgram(name);
  const programs = named ? [named] : [...inOrderOfChoice(name, onPathAs(name)), ...fetchedEarlier(name)];
  /** @type {Candidate[]} */
  const rejected = [];
  for (const program of programs) {
    const candidate = await examine(name, program);
    if (!candidate.problem) return { tool: candidate, rejected };
    rejected.push(candidate);
  }
  return { rejected };
}

/**
 * @param {ToolName} name
 * @param {string} program
 * @returns {Promise<Candidate>}
 */
export async function examine(name, program) {
  const { minimum, companion } = TOOLS[name];
  /** @param {string} problem */
  const unusable = (problem) => ({ path: program, version: "unknown", problem: `${program} ${problem}` });
  if (!isProgram(program)) return unusable(existsSync(program) ? "is not a program" : "does not exist");

  const path = companion
    ? [program, realpathSync(program)].find((place) => isProgram(join(dirname(place), companion)))
    : program;
  if (!path) return unusable(`has no ${companion} beside it`);
  try {
    const tool = await probe(name, path);
    if (!minimum || isAtLeast(tool.version, minimum)) return tool;
    return { ...tool, problem: `${program} is version ${tool.version}, and ${minimum} or later is needed` };
  } catch (error) {
    return unusable(`does not run: ${messageOf(error)}`);
  }
}

/**
 * The program that the tool's variable names, by its path or by a name on PATH.
 * @param {ToolName} name
 */
export function namedProgram(name) {
  const { variable } = TOOLS[name];
  const value = variable && process.env[variable];
  if (!value) return undefined;
  return (value.includes("/") ? undefined : onPath(value)[0]) ?? resolve(value);
}

/**
 * Every distinct program of that name on PATH. Relative entries would run whatever lies in the caller's folder.
 * @param {string} name
 */
export function onPath(name) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const programs = folders.map((folder) => join(folder, name)).filter(isProgram);
  const targets = programs.map((program) => realpathSync.native(program));
  return programs.filter((_, index) => targets.indexOf(targets[index] ?? "") === index);
}

/** @param {ToolName} name */
function onPathAs(name) {
  return (TOOLS[name].namesOnPath ?? [name]).flatMap(onPath);
}

/**
 * @param {ToolName} name
 * @param {string[]} programs As PATH has them.
 */
export function inOrderOfChoice(name, programs) {
  const rank = (/** @type {string} */ program) => (TOOLS[name].prefersSystem && /^\/(usr|bin)\//.test(program) ? 0 : 1);
  return programs.toSorted((a, b) => rank(a) - rank(b));
}

/** @param {ToolName} name */
function fetchedEarlier(name) {
  const folder = toolFolder(name);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .map((attempt) => join(folder, attempt, READY_LINK))
    .filter((link) => existsSync(link))
    .map((link) => resolve(dirname(link), readlinkSync(link)));
}

/** @param {string} path */
function isProgram(path) {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
