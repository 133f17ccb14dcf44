import { AddSkillResponse, Skill, SkillChange } from "@cuebus/protocol/api";
import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { bytes, plural, time } from "../display/figures.ts";
import { oneLine } from "../display/text.ts";
import { eachInTurn } from "./each.ts";
import { patternOf } from "./task-flags.ts";
import { repeated } from "./values.ts";

const DESCRIPTION_CHARS = 80;

const VERBS = new Map<SkillChange, string>([
  [SkillChange.SKILL_CHANGE_ADDED, "Added"],
  [SkillChange.SKILL_CHANGE_REPLACED, "Replaced"],
  [SkillChange.SKILL_CHANGE_UNCHANGED, "Unchanged:"],
]);

export function register(program: Command, cli: Cli): void {
  const skill = program.command("skill").description("The library of Agent Skills that every task is offered");
  const forEach = eachInTurn(cli, /SKILL|UPLOAD/);

  skill
    .command("add <folders...>")
    .description("Add folders that each hold a SKILL.md. A skill replaces the one of the same name")
    .option("--exclude <GLOB>", "Keep this back, as a .gitignore would. Repeatable", repeated)
    .option("--include <GLOB>", "Send this though it is ignored or secret. Repeatable", repeated)
    .action(async (folders: string[], options: { exclude?: string[]; include?: string[] }) => {
      const client = await cli.connect();
      await forEach(folders, async (folder) => {
        const exclude = [...(options.exclude ?? []), ...patternOf(cli.settings.home, folder)];
        const added = await client.addSkill(folder, { ...options, exclude });
        const { name, fileCount, sizeBytes } = Skill.fromPartial(added.skill ?? {});
        const text = `${VERBS.get(added.change)} ${name} (${plural(fileCount, "file")}, ${bytes(sizeBytes)})`;
        cli.out.message(AddSkillResponse, added, text);
        for (const warning of added.warnings) cli.out.note(oneLine(warning, 1_000), "yellow");
      });
    });

  skill
    .command("list")
    .description("List the skills")
    .action(async () => {
      const columns: Record<string, (skill: Skill) => string | number> = {
        NAME: ({ name }) => name,
        FILES: ({ fileCount }) => fileCount,
        SIZE: ({ sizeBytes }) => bytes(sizeBytes),
        ADDED: ({ updateTime }) => time(updateTime),
        DESCRIPTION: ({ description }) => oneLine(description, DESCRIPTION_CHARS),
      };
      const skills = await Array.fromAsync((await cli.connect()).listSkills());
      cli.out.list(Skill, skills, columns, "The library holds no skills.");
    });

  skill
    .command("remove <names...>")
    .description("Remove skills. Tasks that are under way keep them")
    .action(async (names: string[]) => {
      const client = await cli.connect();
      await forEach(names, async (name) => cli.out.message(Skill, await client.removeSkill(name), `Removed ${name}`));
    });
}
