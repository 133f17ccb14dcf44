import { pathIn } from "@cuebus/checkout/rules";
import type { VNode } from "preact";
import { change } from "../api/http.ts";
import type { RequestOf, Services } from "../api/json.ts";
import { inSession } from "../api/session.ts";
import { listSkills, type Skill } from "../api/skills.ts";
import { type Chosen, describeStayed, filesOf, readEach } from "../state/attachments.ts";
import { nameIn } from "../state/file-text.ts";
import { byteSize, counted, whole } from "../state/format.ts";
import { Button } from "../ui/button.tsx";
import { useConsent } from "../ui/consent.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { useDraft } from "../ui/drafts.ts";
import { FilePicker } from "../ui/file-picker.tsx";
import { Form } from "../ui/form.tsx";
import { useAction } from "../ui/hooks.ts";
import { announceOutcomes, type Outcome, textOf, useOutcomes } from "./outcome.tsx";

/** The service's limits, past which there is no use in reading on. */
const [MAX_MIB, MAX_FILES] = [20, 2_000];
const SKILL_FILES = ["SKILL.md", "skill.md"];

const TEXTS: Record<string, string> = {
  SKILL_CHANGE_ADDED: "Added NAME.",
  SKILL_CHANGE_REPLACED: "Replaced NAME.",
  SKILL_CHANGE_UNCHANGED: "NAME already had these files.",
};

/** `replaces` is the skill as the person saw it when they chose to replace it. */
export function AddSkillDialog({ replaces, onClose }: { replaces?: Skill | undefined; onClose(): void }): VNode {
  const action = useAction();
  const [ask, question] = useConsent();
  const draft = `skill ${replaces?.name ?? ""}`;
  const [files, setFiles] = useDraft<Chosen[]>(`${draft}#files`, []);
  const [, setOutcomes] = useOutcomes("skills");

  async function addOne(chosen: Chosen[]): Promise<Outcome> {
    const { name, request, stayed } = await inSession(readSkill(chosen));
    if (replaces && name && name !== replaces.name)
      throw new Error(
        `Its SKILL.md names ${name}, so it would not replace ${replaces.name}. Use “Add a skill” for it.`,
      );
    const old = (await listSkills()).find((skill) => skill.name === name);
    if (old && old.updateTime !== replaces?.updateTime) {
      const size = `${counted(old.fileCount ?? 0, "file")} of ${byteSize(old.sizeBytes)}`;
      await ask({
        title: `Replace ${name}?`,
        verb: "Replace it",
        text: `${replaces ? "It has been changed meanwhile" : "The library has a skill of this name"}, with ${size}. That version is not kept.`,
        otherwise: `${name} stays as it was.`,
      });
    }
    const { change: done = "", warnings = [] } = await change("SkillService", "addSkill", request);
    return { name, text: (TEXTS[done] ?? "Saved NAME.").replace("NAME", name), warnings: [...warnings, ...stayed] };
  }

  async function add(): Promise<Outcome[]> {
    if (files.length === 0) throw new Error("Add a skill's folder first.");
    const skills = files.every(({ isFolder }) => isFolder) ? files.map((folder) => [folder]) : [files];
    const outcomes: Outcome[] = [];
    for (const chosen of skills) {
      const outcome = await addOne(chosen).catch((error) => {
        if (outcomes.length === 0) throw error;
        setFiles(files.slice(outcomes.length));
        throw new Error(`${textOf(outcomes)} ${error.message}`);
      });
      outcomes.push(outcome);
      setOutcomes([...outcomes]);
    }
    return outcomes;
  }

  return (
    <Dialog title={replaces ? `Replace ${replaces.name}` : "Add a skill"} onClose={onClose} class="roomy">
      <Form
        action={action}
        draft={draft}
        onSubmit={add}
        onDone={onClose}
        onDoneUnseen={(outcomes) => announceOutcomes("skills", outcomes)}
        class="stack"
      >
        <p class="muted">
          A skill is a folder with a <code>SKILL.md</code> at its top.{" "}
          {replaces ? "Its files take the place of all the old ones." : "You can add several at once."} Tasks that are
          under way keep the skills that they began with.
        </p>
        <FilePicker files={files} onChange={setFiles} keepsFolders={false} />
        <footer>
          <Button kind="primary">{action.busy ? "Sending…" : replaces ? "Replace" : "Add"}</Button>
        </footer>
      </Form>
      {question}
    </Dialog>
  );
}

interface ReadSkill {
  /** Empty if the service will refuse it. */
  name: string;
  request: RequestOf<Services["SkillService"]["addSkill"]>;
  stayed: string[];
}

/** Of one folder, or of what lies in one. */
async function readSkill(chosen: Chosen[]): Promise<ReadSkill> {
  const folder = chosen.length === 1 && chosen[0]?.isFolder ? chosen[0] : undefined;
  const found = await filesOf(chosen);
  const bytes = found.reduce((sum, { file }) => sum + file.size, 0);
  if (found.length > MAX_FILES || bytes > MAX_MIB * 2 ** 20) {
    const limits = `a skill may hold at most ${whole(MAX_FILES)} files, and ${MAX_MIB} MiB`;
    throw new Error(`${folder?.name ?? "This"} is too large: ${limits}.`);
  }
  const files = (await readEach(found, base64Of)).map(([{ path, isExecutable }, content]) => ({
    path: folder ? path.slice(folder.name.length + 1) : path,
    content,
    executable: isExecutable,
  }));
  const main = found.find(({ path }) => SKILL_FILES.some((name) => path === pathIn(folder?.name ?? "", name)));
  const stayed = await Promise.all(chosen.map(async ({ name, content }) => describeStayed(name, await content)));
  return {
    name: main ? await nameIn(await main.file.text()) : "",
    request: { folder: folder?.givenName, files },
    stayed: stayed.filter(Boolean),
  };
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^data:[^,]*,?/, ""));
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
}
