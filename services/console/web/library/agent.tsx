import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { type Agent, findAgent, listAgents } from "../api/agents.ts";
import { unlessGone } from "../api/errors.ts";
import { change } from "../api/http.ts";
import { credentialsOf } from "../apis/words.ts";
import { Markdown } from "../reading/markdown.tsx";
import { Reader } from "../reading/reader.tsx";
import { visible, wordsOf } from "../state/format.ts";
import { describeLimits } from "../state/notes.ts";
import { hrefOf } from "../state/route.ts";
import { NewTaskDialog } from "../task/new-task.tsx";
import { Button } from "../ui/button.tsx";
import { useCaller } from "../ui/caller.ts";
import { Confirm } from "../ui/dialog.tsx";
import { useLive } from "../ui/hooks.ts";
import { Ago, Awaiting, Empty, Problem } from "../ui/parts.tsx";
import { useTitle } from "../ui/title.ts";
import { AgentEditor } from "./agent-editor.tsx";
import { Outcomes, useOutcomes } from "./outcome.tsx";
import { RemoteAgentDialog } from "./remote-agent.tsx";
import { describeQueue, isBuiltIn, kindOf } from "./words.ts";

export function AgentPage({ name }: { name: string }): VNode {
  const { mayChange, isOperator } = useCaller();
  const [dialog, setDialog] = useState<"start" | "edit" | "remove">();
  // One that is removed meanwhile stays at hand, so that an edit of it is not lost.
  const loaded = useLive<{ agent: Agent | undefined; isGone: boolean }>(async (signal, previous) => {
    const found = await findAgent(name, signal);
    const listed = found?.kind === "AGENT_KIND_PROGRAM" ? await listAgents(signal) : [];
    const queue = listed.find((one) => one.name === name)?.queue;
    return { agent: found ? { ...found, queue } : previous?.agent, isGone: !found };
  }, name);
  useTitle(name);
  if (!loaded.value) return <Awaiting loaded={loaded} what="the agent" />;
  const { agent, isGone } = loaded.value;
  if (!agent) {
    return (
      <Empty title="There is no such agent">
        <a href="#/agents">Go to the agents</a>
      </Empty>
    );
  }
  const close = (): void => setDialog(undefined);
  const mayManage = isOperator && !agent.endpoint?.managed;
  const Editor = agent.endpoint ? RemoteAgentDialog : AgentEditor;
  return (
    <div class="page narrow library">
      <a href="#/agents">‹ All agents</a>
      <header class="page-head">
        <h1>{name}</h1>
        <span class="badge">{kindOf(agent)}</span>
        <div class="chips">
          {mayManage && (agent.markdown || agent.endpoint || isBuiltIn(agent)) && (
            <Button onClick={() => setDialog("edit")}>{agent.endpoint ? "Replace" : "Edit"}</Button>
          )}
          {mayManage && !isGone && agent.version && (
            <Button onClick={() => setDialog("remove")}>{isBuiltIn(agent) ? "Reset its models" : "Remove"}</Button>
          )}
          {mayChange && !isGone && agent.canStart && (
            <Button kind="primary" onClick={() => setDialog("start")}>
              Start a task
            </Button>
          )}
        </div>
      </header>
      {isGone && <p class="notice warn">This agent has been removed.</p>}
      <Problem error={loaded.error} />
      <Outcomes section="agents" only={name} />
      <p class="prose">{visible(agent.description ?? "")}</p>
      <Facts agent={agent} />
      <Texts agent={agent} />
      {!isOperator && <p class="muted">Only an operator's key is shown its instructions, model and permissions.</p>}
      {dialog === "start" && <NewTaskDialog agent={name} onClose={close} />}
      {dialog === "edit" && <Editor agent={agent} onClose={close} />}
      {dialog === "remove" && <Removal agent={agent} onClose={close} />}
    </div>
  );
}

type Fact = [label: string, value: ComponentChildren];

function Facts({ agent }: { agent: Agent }): VNode {
  const { version, updateTime, canStart, queue, endpoint, limits, kind } = agent;
  const { isOperator } = useCaller();
  const runsHere = kind === "AGENT_KIND_OWN" || isBuiltIn(agent);
  const facts: Fact[] = [
    ["Version", version],
    ["Changed", updateTime && <Ago key="changed" time={updateTime} />],
    ["Takes work", canStart ? "as a task's agent, or delegated" : "only delegated"],
    ["Served by", kind === "AGENT_KIND_PROGRAM" && "copies of another program"],
    ["Queue", queue && describeQueue(queue)],
    ...(endpoint ? factsOfEndpoint(endpoint) : []),
    ...(runsHere && isOperator ? factsOfRunning(agent) : []),
    ["Limits", limits && describeLimits(limits)],
  ];
  return (
    <dl class="facts card">
      {facts.flatMap(([label, value]) =>
        value ? [<dt key={label}>{label}</dt>, <dd key={`${label}:`}>{value}</dd>] : [],
      )}
    </dl>
  );
}

function factsOfEndpoint(endpoint: NonNullable<Agent["endpoint"]>): Fact[] {
  const { url = "", binding, protocolVersion, streams, oauth, managed } = endpoint;
  return [
    ["Address", <code key="url">{visible(url)}</code>],
    ["Protocol", `A2A ${protocolVersion} over ${binding}, ${streams ? "streamed" : "polled"}`],
    ["Called with", credentialsOf(endpoint) + (oauth?.ended ? ". Its grant has ended." : "")],
    ["Managed by", managed && "the service's operator, who alone can replace or remove it"],
  ];
}

function factsOfRunning(agent: Agent): Fact[] {
  const { model, fallbackModels, reasoningEffort, childFunctions, approval, environment } = agent;
  /** A list that is left out withholds nothing. */
  function list(given: Agent["functions"], hrefFor?: (name: string) => string): ComponentChildren {
    if (!given?.names) return given ? "none" : "not narrowed";
    const chips = given.names.map((name) => (
      <code key={name} class="chip">
        {hrefFor ? <a href={hrefFor(name)}>{visible(name)}</a> : visible(name)}
      </code>
    ));
    return <span class="chips">{chips}</span>;
  }
  return [
    ["Model", model ? visible(model) : "the task's"],
    ["Fallback models", fallbackModels && list(fallbackModels)],
    ["Reasoning effort", reasoningEffort],
    ["Functions", list(agent.functions)],
    [
      "Functions it hands on",
      childFunctions && (childFunctions.includes("*") ? "all" : list({ names: childFunctions })),
    ],
    ["APIs", list(agent.apis)],
    ["Hosts", list(agent.hosts)],
    ["Skills", list(agent.skills, (q) => hrefOf("/skills", { q }))],
    ["Agents", list(agent.agents, (name) => `#/agents/${name}`)],
    ["Approval", approval ? `at least “${wordsOf(approval, "APPROVAL_POLICY_")}”` : "as the task says"],
    ["Environment", environment],
  ];
}

function Texts({ agent: { name, markdown, instructions = "", setup, outputSchemaJson } }: { agent: Agent }): VNode {
  const file = `${name}.md`;
  const card = (title: string, text: string | undefined, fileName: string, shown?: VNode): VNode | undefined =>
    text ? (
      <section class="card padded" aria-label={title}>
        <Reader text={text} name={fileName} title={<h2>{title}</h2>}>
          {shown}
        </Reader>
      </section>
    ) : undefined;
  const rendered = instructions ? <Markdown text={instructions} base={file} /> : <p class="muted">It has none.</p>;
  return (
    <>
      {card("Instructions", markdown ?? instructions, file, rendered)}
      {card("Set-up script", setup, `${name}-setup.sh`)}
      {card("Schema of the result", outputSchemaJson, `${name}-schema.json`)}
    </>
  );
}

function Removal({ agent, onClose }: { agent: Agent; onClose(): void }): VNode {
  const { name = "", endpoint, markdown } = agent;
  const [, setOutcomes] = useOutcomes("agents");
  const stays = isBuiltIn(agent);

  async function remove(): Promise<void> {
    const { warnings = [] } = (await change("AgentService", "removeAgent", { name }).catch(unlessGone)) ?? {};
    setOutcomes([{ name, warnings, text: stays ? `${name} runs on the task's model again.` : `Removed ${name}.` }]);
    if (!stays && location.hash.startsWith(`#/agents/${name}`)) location.replace("#/agents");
  }
  if (stays) {
    return (
      <Confirm title={`Reset the models of ${name}?`} verb="Reset them" act={remove} onClose={onClose}>
        In new tasks it runs on the task's model, with the service's fallbacks.
      </Confirm>
    );
  }
  return (
    <Confirm title={`Remove ${name}?`} verb="Remove it" act={remove} onClose={onClose}>
      {endpoint
        ? "Its address and credentials are deleted, and work that it has is canceled."
        : `${markdown ? "Its file is deleted. " : ""}Tasks that are under way keep it.`}{" "}
      No new task can use it, and a follow-up of one of its tasks must name another agent.
    </Confirm>
  );
}
