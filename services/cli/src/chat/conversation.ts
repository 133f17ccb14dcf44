// A conversation about the current folder. Each turn is a task that follows up the last, so it keeps nothing itself.
import { EventEmitter, once } from "node:events";
import { type CuebusClient, hasEnded, textOf } from "@cuebus/client/source";
import { type Answer, type InputRequest, type Task, TaskState } from "@cuebus/protocol/api";
import { usualPattern } from "@cuebus/protocol/hosts";
import { WORKERS } from "@cuebus/server/home";
import { explain, maskSecrets } from "@cuebus/system";
import type { Cli } from "../cli.ts";
import { applyTo } from "../commands/apply.ts";
import { connectToRun } from "../commands/connect-to-run.ts";
import { noticeProposals } from "../commands/memory/notice.ts";
import { prepareTask, type TaskFlags } from "../commands/task-flags.ts";
import { commaList } from "../commands/values.ts";
import { totals } from "../display/figures.ts";
import type { Style } from "../display/screen.ts";
import { table } from "../display/text.ts";
import { EXIT, Interrupt } from "../errors.ts";
import { answerIn, promptFor } from "../follow/ask.ts";
import { Editor, type Question } from "./editor.ts";
import { Proposals } from "./proposals.ts";
import { costLines, describePending, diffLines, type Pending, pendingOf } from "./reports.ts";
import { Turn } from "./turn.ts";

const HELP = table([
  ["/diff", "Show what /apply would change in this folder"],
  ["/apply", "Merge the changes into this folder. Until then they are only in the sandbox"],
  ["/cost", "Show the tokens and cost of the last turn, and of all"],
  ["/allow HOST…", "Let commands reach these hosts, in this turn and the later ones"],
  ["/accept, /reject", "Decide on the memories that were proposed last, or on those whose ids follow"],
  ["/exit", "Leave, as Ctrl-D does"],
  ["Ctrl-C", "Stop the turn, and keep the conversation"],
  ["Any other line", "Begin a turn, or steer the one that is running"],
]);

const AFTER_CONFLICT = 'Tell the agent "Resolve the conflicts.", and then give /apply again.';

/** A line that merely begins with a path is a message. */
const isCommand = (line: string): boolean =>
  /^\/(diff|apply|cost|allow|accept|reject|help|exit|quit)( .*)?$/.test(line.trim());
const TAKE_WORDS = ["allow", "accept", "reject"];

/** An unknown one too, if it stands alone. */
const commandIn = (line: string): string[] =>
  isCommand(line) || /^\/[a-z]+$/i.test(line.trim()) ? commaList(line.trim().slice(1)) : [];

interface OpenQuestion extends Question {
  request: InputRequest;
  settle(answer: Answer): void;
}

/** The latest turn. */
interface Last {
  id: string;
  /** Once it has ended. */
  ended?: Task;
  /** Kept, so that it can be told on leaving, when the gateway may be out of reach. */
  pending?: Pending;
}

export async function converse(cli: Cli, flags: TaskFlags): Promise<void> {
  // A flag that cannot be right is told now, not after the first message.
  await prepareTask(cli, ["?"], flags);
  const client = await cli.connect(WORKERS);
  const earlier = flags.continue === undefined ? undefined : await client.task(flags.continue).get();
  cli.out.note(`Talking about ${process.cwd()}. Nothing in it changes until you /apply. /help lists the rest.`, "dim");
  await new Conversation(cli, client, flags).run(earlier);
}

class Conversation {
  readonly #cli: Cli;
  readonly #client: CuebusClient;
  readonly #flags: TaskFlags;
  readonly #editor: Editor;
  readonly #proposals: Proposals;
  /** Lines are dealt with one at a time, in the order in which they were typed. */
  readonly #lines: string[] = [];
  readonly #news = new EventEmitter();
  #last: Last | undefined;
  #running: { turn: Turn; done: Promise<void>; thenApply?: boolean } | undefined;
  #question: OpenQuestion | undefined;
  /** It is never cut short, since a task might then exist that nobody knows of. */
  #submitting: { isStopped: boolean } | undefined;
  /** Since the last line, or the last turn's end. */
  #hadCtrlC = false;
  /** Allowed while no turn ran. */
  #hostsToCome: string[] = [];
  #hasSubmitted = false;

  constructor(cli: Cli, client: CuebusClient, flags: TaskFlags) {
    this.#cli = cli;
    this.#client = client;
    this.#flags = flags;
    this.#proposals = new Proposals(client);
    this.#editor = new Editor(cli.out.screen, {
      isCommand,
      onLine: (text, question) => this.#hear(text, question),
      onCtrlC: (hadText) => this.#interrupt(hadText),
      onEnd: () => this.#enqueue("/exit"),
    });
    cli.onCtrlC = () => this.#interrupt(false);
  }

  async run(earlier: Task | undefined): Promise<void> {
    const { signal } = this.#cli;
    try {
      if (earlier) await this.#takeUp(earlier);
      for (;;) {
        while (this.#lines.length === 0) await once(this.#news, "line", { signal });
        // A turn that has ended may still be saying so.
        if (this.#last?.ended) await this.#running?.done;
        const line = this.#lines.shift() ?? "";
        if (!line) continue;
        const [command, ...words] = commandIn(line);
        if (command && words.length > 0 && !TAKE_WORDS.includes(command)) {
          this.#note(`/${command} takes nothing after it.`);
          continue;
        }
        if (command === "exit" || command === "quit") break;
        await (command ? this.#obey(command, words) : this.#say(line)).catch((error) => this.#complain(error));
        signal.throwIfAborted();
      }
      await this.#running?.turn.cancel();
      await this.#running?.done;
    } finally {
      this.#cli.onCtrlC = undefined;
      this.#cli.out.screen.status("");
      this.#editor.close();
      this.#sayHowToGoOn();
    }
    if (this.#last?.ended) await noticeProposals(this.#cli, this.#client, this.#last.ended);
  }

  async #takeUp(earlier: Task): Promise<void> {
    this.#note(`It goes on from: ${earlier.title}`, "dim");
    const { id } = earlier;
    if (hasEnded(earlier)) this.#last = { id, ended: earlier, pending: await pendingOf(this.#client, id) };
    else this.#follow(id, []);
  }

  #hear(text: string, shown: Question | undefined): void {
    this.#hadCtrlC = false;
    if (!text.trim()) return;
    const question = shown === this.#question && !isCommand(text) ? this.#question : undefined;
    const answer = question && answerIn(text, question.request);
    if (question && !answer) this.#note("That is neither y nor n, so it goes to the agent as a message.", "dim");
    if (answer) question.settle(answer);
    else this.#enqueue(text);
  }

  #enqueue(line: string, { isNext = false } = {}): void {
    if (isNext) this.#lines.unshift(line);
    else this.#lines.push(line);
    this.#news.emit("line");
  }

  #interrupt(hadText: boolean): void {
    const isBusy = this.#submitting !== undefined || (this.#running !== undefined && !this.#last?.ended);
    if (hadText && !isBusy) return;
    if (this.#hadCtrlC) this.#cli.abort(new Interrupt(EXIT.interrupted));
    else if (isBusy) this.#stopTurn();
    else this.#note("Ctrl-C again, or Ctrl-D, leaves.", "dim");
    this.#hadCtrlC = true;
  }

  #stopTurn(): void {
    this.#lines.length = 0;
    this.#cli.out.screen.status("Stopping the turn. Ctrl-C again leaves");
    if (this.#submitting) this.#submitting.isStopped = true;
    this.#running?.turn.cancel().catch((error) => this.#complain(error));
  }

  async #obey(command: string, words: string[]): Promise<void> {
    const { screen } = this.#cli.out;
    const last = this.#last;
    if (!isCommand(`/${command}`)) return this.#note(`There is no /${command}.\n${HELP}`);
    if (command === "help") return this.#note(HELP);
    if (command === "allow") return this.#allow(words);
    if (command === "accept" || command === "reject") {
      for await (const line of this.#proposals.decide(command, words)) this.#note(line);
      return;
    }
    if (!last) return this.#note("There has been no turn yet.");
    if (command === "cost") return screen.print(await costLines(this.#client, last.id));
    if (command === "diff") {
      if (last.pending?.isApplied) return this.#note("All changes have been applied.");
      const lines = await diffLines(this.#client, last.id);
      if (last.pending?.hasCommits) lines.push({ text: "The agent's commits would become a branch.", style: "bold" });
      return screen.print(lines.length > 0 ? lines : [{ text: "There is nothing to apply." }]);
    }
    if (this.#running) {
      this.#running.thenApply = true;
      return this.#note("The changes will be applied if this turn completes.");
    }
    const status = await applyTo(this.#cli, this.#client.task(last.id), ".", { advice: AFTER_CONFLICT });
    if (status === 0) last.pending = { isApplied: true, files: 0, hasCommits: false };
  }

  async #allow(hosts: string[]): Promise<void> {
    if (hosts.length === 0 || !hosts.every(usualPattern))
      return this.#note("/allow takes HOST or *.DOMAIN, with an optional :PORT and no scheme or path.");
    if (await this.#running?.turn.allow(hosts)) return;
    this.#hostsToCome.push(...hosts);
    this.#note(`Allowed from the next turn on: ${hosts.join(", ")}`);
  }

  async #say(text: string): Promise<void> {
    // The gateway was lost in the middle of this one.
    if (this.#last && !this.#last.ended && !this.#running) this.#follow(this.#last.id, []);
    const running = this.#running;
    if (await running?.turn.steer(text)) return;
    const submitting = { isStopped: false };
    this.#submitting = submitting;
    try {
      await running?.done;
      if (submitting.isStopped) return;
      const flags = {
        ...this.#flags,
        file: [".", ...(this.#flags.file ?? [])],
        continue: this.#last?.id,
        quiet: !!this.#last,
        // Named again, they would replace what the earlier turns were allowed.
        allowHost: this.#hasSubmitted ? undefined : this.#flags.allowHost,
      };
      // A lone "-" would stand for standard input.
      const submit = await prepareTask(this.#cli, [text === "-" ? "- " : text], flags as TaskFlags);
      const { id } = await submit(await connectToRun(this.#cli, flags as TaskFlags));
      const turn = this.#follow(id, [text]);
      this.#hasSubmitted = true;
      if (this.#hostsToCome.length > 0 && (await turn.allow(this.#hostsToCome))) this.#hostsToCome = [];
      if (submitting.isStopped) await turn.cancel();
    } finally {
      this.#submitting = undefined;
    }
  }

  #follow(id: string, typed: string[]): Turn {
    const turn = new Turn(this.#cli, this.#client, id, typed);
    const done = turn
      .follow((request, signal) => this.#ask(request, signal))
      .then((task) => this.#conclude(turn, task))
      .catch((error) => this.#complain(error))
      .finally(() => {
        this.#running = undefined;
      });
    this.#last = { id };
    this.#running = { turn, done };
    return turn;
  }

  async #conclude(turn: Turn, task: Task): Promise<void> {
    const { out } = this.#cli;
    const { state, message } = task.status ?? {};
    this.#last = { id: task.id, ended: task };
    this.#hadCtrlC = false;
    if (state === TaskState.TASK_STATE_COMPLETED) {
      out.result(await turn.task.result());
    } else if (state === TaskState.TASK_STATE_CANCELED) {
      out.note("The turn was stopped.", "yellow");
    } else {
      out.note(`The turn failed: ${textOf(message)}`, "red");
      // A task does not complete before it has read its messages, but it can fail.
      if (turn.unread.length > 0 && turn.wasRefused) {
        out.note("The agent has not acted on what you typed meanwhile.", "dim");
      } else if (turn.unread.length > 0) {
        out.note("The agent had not read what you typed meanwhile, so that begins the next turn.", "dim");
        this.#enqueue(turn.unread.join("\n"), { isNext: true });
      }
    }
    this.#last.pending = await pendingOf(this.#client, task.id);
    out.screen.print(await this.#proposals.after(task));
    const pending = describePending(this.#last.pending);
    out.note(totals(task.steps, task.usage) + (pending && ` · ${pending} to /diff and /apply`), "dim");
    if (state === TaskState.TASK_STATE_COMPLETED && this.#running?.thenApply) this.#enqueue("/apply", { isNext: true });
  }

  async #ask(request: InputRequest, signal: AbortSignal): Promise<Answer> {
    const { promise, resolve, reject } = Promise.withResolvers<Answer>();
    const giveUp = (): void => reject(signal.reason);
    const show = (question?: OpenQuestion): void => {
      this.#question = question;
      this.#editor.ask(question);
    };
    signal.throwIfAborted();
    signal.addEventListener("abort", giveUp);
    show({ prompt: promptFor(request), request, settle: resolve });
    return promise.finally(() => {
      signal.removeEventListener("abort", giveUp);
      show();
    });
  }

  #sayHowToGoOn(): void {
    if (!this.#last) return;
    const { id, ended, pending } = this.#last;
    const what = pending ? describePending(pending) : "any changes";
    if (!ended) {
      const state = this.#cli.isServed ? "goes on" : "is stopped";
      this.#note(`The turn ${state}, and nothing of it is applied. End it with: cuebus cancel ${id}`, "yellow");
    } else if (what) {
      this.#note(
        `Not applied: ${what}.\n  See them:   cuebus files ${id} --diff\n  Apply them: cuebus apply ${id}`,
        "yellow",
      );
    }
    this.#note(`Go on with: cuebus --continue ${id}`);
  }

  /** No error ends the conversation, unless it has ended the command. */
  #complain(error: unknown): void {
    if (this.#cli.signal.aborted) return;
    if (!this.#running) this.#cli.out.screen.status("");
    this.#note(maskSecrets(explain(error), this.#cli.secrets), "red");
  }

  #note(text: string, style?: Style): void {
    this.#cli.out.screen.print([{ text, style }]);
  }
}
