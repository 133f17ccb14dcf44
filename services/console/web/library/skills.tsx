import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Agent, listAgents } from "../api/agents.ts";
import { unlessGone } from "../api/errors.ts";
import { change } from "../api/http.ts";
import { listSkills, type Skill } from "../api/skills.ts";
import { byteSize, counted, visible } from "../state/format.ts";
import type { PageProps } from "../state/route.ts";
import { AddressFilter } from "../ui/address-filter.tsx";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { Confirm } from "../ui/dialog.tsx";
import { useLive } from "../ui/hooks.ts";
import { Ago, Awaiting, Empty, Problem } from "../ui/parts.tsx";
import { useTitle } from "../ui/title.ts";
import { AddSkillDialog } from "./add-skill.tsx";
import { Outcomes, useOutcomes } from "./outcome.tsx";
import { matches, namersOf } from "./words.ts";

type Open = { to: "add"; skill?: Skill } | { to: "remove"; skill: Skill };

export function SkillsPage({ query: { q = "" } }: PageProps): VNode {
  const { mayChange, isBoundToUser, isOperator } = useCaller();
  const [open, setOpen] = useState<Open>();
  // Only an operator is shown an agent's list of skills.
  const loaded = useLive((signal) => Promise.all([listSkills(signal), isOperator ? listAgents(signal) : []]), "");
  useTitle("Skills");
  if (!loaded.value) return <Awaiting loaded={loaded} what="the skills" />;
  const [all, agents] = loaded.value;
  const skills = all.filter((skill) => matches(skill, q));
  const mayManage = mayChange && !isBoundToUser;
  const close = (): void => setOpen(undefined);
  return (
    <div class="page narrow library">
      <header class="page-head">
        <h1>Skills</h1>
        {mayManage && (
          <Button kind="primary" onClick={() => setOpen({ to: "add" })}>
            Add a skill
          </Button>
        )}
      </header>
      <Outcomes section="skills" />
      {(all.length > 0 || q) && (
        <div class="toolbar">
          <p class="muted">An agent that can read files has all of them, unless it lists its own.</p>
          <AddressFilter label="Filter the skills" name="q" value={q} />
        </div>
      )}
      <Problem error={loaded.error} />
      <div class="card">
        {skills.map((skill) => (
          <Listed key={skill.name} skill={skill} agents={agents} onOpen={mayManage ? setOpen : undefined} />
        ))}
        {skills.length === 0 && (
          <Empty title={q ? "No skill matches" : "No skills yet"}>
            <p>
              A skill is a folder with a <code>SKILL.md</code>: know-how that an agent reads when a task calls for it.
              Add one here, or with <code>cuebus skill add</code>.
            </p>
          </Empty>
        )}
      </div>
      {open?.to === "add" && <AddSkillDialog replaces={open.skill} onClose={close} />}
      {open?.to === "remove" && <Removal name={open.skill.name ?? ""} agents={agents} onClose={close} />}
    </div>
  );
}

function Listed({
  skill,
  agents,
  onOpen,
}: {
  skill: Skill;
  agents: Agent[];
  onOpen: ((open: Open) => void) | undefined;
}): VNode {
  const { name = "", description = "", fileCount = 0, sizeBytes, updateTime } = skill;
  const namers = namersOf(name, agents);
  return (
    <article class="item" aria-label={name}>
      <div>
        <h2>{name}</h2>
        <p>{visible(description)}</p>
        <span class="muted">
          {counted(fileCount, "file")}, {byteSize(sizeBytes)} · changed <Ago time={updateTime} />
        </span>
        {namers.length > 0 && (
          <span class="muted named">
            Listed by{" "}
            {namers.map((agent, at) => [
              at > 0 && ", ",
              <a key={agent} href={`#/agents/${agent}`}>
                {agent}
              </a>,
            ])}
          </span>
        )}
      </div>
      {onOpen && (
        <span class="chips">
          <Button onClick={() => onOpen({ to: "add", skill })}>Replace</Button>
          <Button onClick={() => onOpen({ to: "remove", skill })}>Remove</Button>
        </span>
      )}
    </article>
  );
}

function Removal({ name, agents, onClose }: { name: string; agents: Agent[]; onClose(): void }): VNode {
  const [, setOutcomes] = useOutcomes("skills");
  const namers = namersOf(name, agents);
  async function remove(): Promise<void> {
    await change("SkillService", "removeSkill", { name }).catch(unlessGone);
    setOutcomes([{ name, text: `Removed ${name}.`, warnings: [] }]);
  }
  return (
    <Confirm title={`Remove ${name}?`} verb="Remove it" act={remove} onClose={onClose}>
      Its files are deleted once the tasks that are under way have ended. New tasks and follow-ups go without it.
      {namers.length > 0 && ` It is listed by ${namers.join(", ")}.`}
    </Confirm>
  );
}
