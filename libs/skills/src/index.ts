export { bundleSkill } from "./bundle.ts";
export { catalogWithin, INDEX_FILE, LIBRARY_FOLDER, linesAbout } from "./catalog.ts";
export { type Frozen, readFrozen } from "./frozen.ts";
export { gatherSkills } from "./gather.ts";
export { addSkill, removeSkill } from "./library.ts";
export { freeIfUnused, LOOSE_SKILLS, LooseSkill } from "./loose.ts";
export { listSkills, type SkillVersion, type StoredSkill, skillBlobs } from "./stored.ts";
