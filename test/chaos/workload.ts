// Tasks with sub-agents, whose every command leaves a mark with the witness and a file in the workspace.
import type { Provider } from "../support/provider.ts";
import { atOnce, call, delegate, type Job, type Step, shell } from "../support/script.ts";
import type { Random } from "./random.ts";
import type { Witness } from "./witness.ts";

export interface Plan {
  agent: "executor" | "planner";
  root: Job;
  children: { job: Job; sharesContext: boolean }[];
  /** Each writes its name to a file of that name, and then prints `done NAME`. */
  commands: string[];
  answer: string;
}

export function markedCommand(witness: Witness, name: string, seconds = 0): Step {
  return shell(`${witness.report(name)} && echo ${name} > ${name} && sleep ${seconds} && echo "done ${name}"`);
}

export function planTask(number: number, random: Random, provider: Provider, witness: Witness): Plan {
  const commands: string[] = [];
  const children: Plan["children"] = [];
  const command = (): Step => {
    const name = `t${number}c${commands.length}`;
    commands.push(name);
    return markedCommand(witness, name, random.pick([0, 0, 0.2, 1]));
  };
  const child = (): Step => {
    const job = provider.job({ steps: [random.next() < 0.3 ? atOnce(command(), command()) : command()] });
    const sharesContext = random.next() < 0.5;
    children.push({ job, sharesContext });
    return delegate(job, { context: sharesContext ? "shared" : "isolated" });
  };
  const agent = random.next() < 0.25 ? "planner" : "executor";
  const question = random.next() < 0.15 ? [call("ask_user", { question: "Go on?" })] : [];
  const steps =
    agent === "planner"
      ? [call("update_plan", { steps: [{ id: "all", title: "Do it" }] }), atOnce(child(), child()), ...question]
      : [command(), ...question, atOnce(child(), child()), command()];
  const answer = `Task ${number} is done.`;
  return { agent, root: provider.job({ steps, answer }), children, commands, answer };
}
