export { bundleSkill } from "./bundle.ts";
export { INDEX_FILE, LIBRARY_FOLDER, linesAbout, rankFor } from "./catalog.ts";
export { type Frozen, readFrozen } from "./frozen.ts";
export { gatherSkills, gatherSome } from "./gather.ts";
export { addSkill, removeSkill } from "./library.ts";
export { freeIfUnused, LOOSE_SKILLS, LooseSkill } from "./loose.ts";
export { listSkills, type SkillVersion, type StoredSkill, skillBlobs } from "./stored.ts";
