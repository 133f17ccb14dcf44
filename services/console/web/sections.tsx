import type { FunctionComponent } from "preact";
import { ApisPage } from "./apis/page.tsx";
import { DocumentsPage } from "./documents/page.tsx";
import { KeysPage } from "./keys/page.tsx";
import { AgentsPage } from "./library/agents.tsx";
import { SkillsPage } from "./library/skills.tsx";
import { TasksPage } from "./list/page.tsx";
import { MemoriesPage, PendingCount } from "./memories/page.tsx";
import { NeedsYouPage, OpenCount } from "./requests/page.tsx";
import type { PageProps } from "./state/route.ts";
import { TaskPage } from "./task/page.tsx";
import type { Caller } from "./ui/caller.ts";
import { UsagePage } from "./usage/page.tsx";
import { WebhooksPage } from "./webhooks/page.tsx";

export interface Section {
  id: string;
  label: string;
  Page: FunctionComponent<PageProps>;
  /** Stands beside the label. */
  Count?: FunctionComponent;
  /** By default, to every key. */
  isOpenTo?(caller: Caller): boolean;
}

const Tasks: Section["Page"] = ({ name, query }) =>
  name ? <TaskPage taskId={name} query={query} /> : <TasksPage name={name} query={query} />;

/** To a key that is pinned to an agent, all but its tasks is closed. */
const isUnpinned = ({ key }: Caller): boolean => !key.agent;
const mayRead = (caller: Caller): boolean => isUnpinned(caller) && caller.may("READ");
const isOperator = (caller: Caller): boolean => caller.isOperator;

export const SECTIONS: Section[] = [
  { id: "tasks", label: "Tasks", Page: Tasks },
  { id: "needs-you", label: "Needs you", Page: NeedsYouPage, Count: OpenCount },
  { id: "agents", label: "Agents", Page: AgentsPage, isOpenTo: isUnpinned },
  { id: "skills", label: "Skills", Page: SkillsPage, isOpenTo: mayRead },
  { id: "documents", label: "Documents", Page: DocumentsPage, isOpenTo: mayRead },
  { id: "memories", label: "Memories", Page: MemoriesPage, Count: PendingCount, isOpenTo: isUnpinned },
  { id: "apis", label: "APIs", Page: ApisPage, isOpenTo: (caller) => mayRead(caller) || caller.isBoundToUser },
  { id: "usage", label: "Usage", Page: UsagePage },
  { id: "keys", label: "Keys", Page: KeysPage, isOpenTo: isOperator },
  { id: "webhooks", label: "Webhooks", Page: WebhooksPage, isOpenTo: ({ key }) => !key.user && !key.agent },
];
