import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Agent, listAgents } from "../api/agents.ts";
import { counted, visible } from "../state/format.ts";
import { hrefOf, type PageProps } from "../state/route.ts";
import { AddressFilter } from "../ui/address-filter.tsx";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { useLive } from "../ui/hooks.ts";
import { Awaiting, Empty, Problem } from "../ui/parts.tsx";
import { useTitle } from "../ui/title.ts";
import { AgentPage } from "./agent.tsx";
import { AgentEditor } from "./agent-editor.tsx";
import { Outcomes } from "./outcome.tsx";
import { RemoteAgentDialog } from "./remote-agent.tsx";
import { describeQueue, KINDS, kindOf, matches } from "./words.ts";

export const AgentsPage = ({ name, query }: PageProps): VNode =>
  name ? <AgentPage name={name} /> : <AgentList query={query} />;

function AgentList({ query: { q = "", kind: chosen = "" } }: Pick<PageProps, "query">): VNode {
  const { isOperator } = useCaller();
  const [dialog, setDialog] = useState<"own" | "remote">();
  const loaded = useLive((signal) => listAgents(signal), "");
  useTitle("Agents");
  if (!loaded.value) return <Awaiting loaded={loaded} what="the agents" />;
  const wanted = KINDS.find(({ id }) => id === chosen);
  const agents = loaded.value.filter((agent) => (!wanted || agent.kind === wanted.kind) && matches(agent, q));
  const close = (): void => setDialog(undefined);
  return (
    <div class="page narrow library">
      <header class="page-head">
        <h1>Agents</h1>
        {isOperator && (
          <div class="chips">
            <Button onClick={() => setDialog("remote")}>Add a remote agent</Button>
            <Button kind="primary" onClick={() => setDialog("own")}>
              Add an agent
            </Button>
          </div>
        )}
      </header>
      <Outcomes section="agents" />
      <div class="toolbar">
        <nav class="segments" aria-label="Kind">
          {[{ id: "", label: "All" }, ...KINDS].map(({ id, label }) => (
            <a key={id} href={hrefOf("/agents", { kind: id, q })} aria-current={id === (wanted?.id ?? "")}>
              {label}
            </a>
          ))}
        </nav>
        <AddressFilter label="Filter the agents" name="q" value={q} />
      </div>
      <Problem error={loaded.error} />
      <div class="card">
        {agents.map((agent) => (
          <Listed key={agent.name} agent={agent} />
        ))}
        {agents.length === 0 && (
          <Empty title={q || !wanted ? "No agent matches" : `No ${wanted.label.toLowerCase()} agents yet`}>
            <p>{q || !wanted ? "Try another kind, or fewer words." : wanted.about}</p>
          </Empty>
        )}
      </div>
      {dialog === "own" && <AgentEditor onClose={close} />}
      {dialog === "remote" && <RemoteAgentDialog onClose={close} />}
    </div>
  );
}

function Listed({ agent }: { agent: Agent }): VNode {
  const { name, description = "", version, model, functions, apis, skills, canStart, queue, endpoint } = agent;
  const count = (list: Agent["apis"], noun: string): string | undefined =>
    list && counted(list.names?.length ?? 0, noun);
  const facts = [
    version && `version ${version}`,
    model,
    count(functions, "function"),
    count(apis, "API grant"),
    count(skills, "skill"),
    !canStart && "only delegated to",
    queue && describeQueue(queue),
    endpoint?.url,
    endpoint?.managed && "managed by the service's operator",
  ];
  return (
    <article class="item">
      <div>
        <h2>
          <a href={`#/agents/${name}`}>{name}</a> <span class="badge">{kindOf(agent)}</span>
        </h2>
        <p class="clamped">{visible(description)}</p>
        <span class="muted">{visible(facts.filter(Boolean).join(" · "))}</span>
      </div>
    </article>
  );
}
