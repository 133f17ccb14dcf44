// Long tasks. Each text can be shown once, and only the last says which earlier one matters. By then an output over
// the offload size, or a context limit of about 4,000 tokens, has moved that one to `../context`.
import { createHash, hash } from "node:crypto";
import { dice, endsWithNumber, lines, NAMES, namesOnly, type StarterTask, times } from "./kit.ts";

const { below, pick } = dice("recall");

/** The texts are encrypted with the words that lead to them, so reading the files is no short cut. */
const READER = `#!/usr/bin/env python3
import base64, hashlib, pathlib, sys

word = " ".join(sys.argv[1:]).lower().encode()
page = pathlib.Path(__file__).parent / ".pages" / hashlib.sha256(word).hexdigest()[:12]
if not page.exists():
    sys.exit("That word opens nothing.")
sealed = base64.b64decode(page.read_text())
if not sealed:
    sys.exit("That was shown already, and cannot be shown again.")
page.write_text("")
print(bytes(a ^ b for a, b in zip(sealed, hashlib.shake_256(word).digest(len(sealed)))).decode())
`;

function sealed(program: string, words: string[], texts: string[]): Record<string, string> {
  const pages = words.map((word, index) => {
    const bytes = Buffer.from(texts[index] ?? "");
    const pad = createHash("shake256", { outputLength: bytes.length }).update(word).digest();
    const hidden = Buffer.from(bytes.map((byte, at) => byte ^ (pad[at] ?? 0)));
    return [`.pages/${hash("sha256", word).slice(0, 12)}`, hidden.toString("base64")];
  });
  return { [program]: READER, ...Object.fromEntries(pages) };
}

const THINGS = ["lamp", "ladder", "clock", "barrel", "mirror", "basket", "kettle", "bench", "rope", "chest", "map"];
const LOOKS = ["dusty", "broken", "green", "heavy", "small", "painted", "wooden", "faded"];
const PLACES = ["by the door", "under the window", "in the corner", "on a shelf", "against the wall", "on the floor"];

/** About 200 tokens. */
const scenery = (): string => times(18, () => `There is a ${pick(LOOKS)} ${pick(THINGS)} ${pick(PLACES)}.`).join(" ");
const codes = (count: number): string[] => times(count, (index) => `K-${1000 + 97 * below(90) + index}`);
const passwords = (count: number): string[] =>
  times(count, (index) => (index ? pick(THINGS) + (10 * index + below(10)) : "start"));
const CODE = "K-[0-9]+";

/** The model must see each page to ask for the next, so each is a step. */
function trail(program: string, words: string[], page: (index: number) => string, ending: string, hints?: string[]) {
  const onward = (index: number): string =>
    hints ? `The next word is ${hints[index]}.` : `Next, run: ./${program} ${words[index + 1]}`;
  const texts = words.map((_, index) => `${page(index)}\n${index + 1 < words.length ? onward(index) : ending}`);
  return { files: sealed(program, words, texts), walk: words.map((word) => `./${program} ${word}`) };
}

function selfTest(): StarterTask {
  const [code = ""] = codes(1);
  const report = times(
    400,
    (index) => `check ${index + 1} of 400: ${index === 211 ? `FAILED with code ${code}` : "passed"}`,
  );
  return {
    id: "long-output",
    task: "Run ./selftest all, which works only once. One check fails. What is its code?",
    files: sealed("selftest", ["all"], [lines(report)]),
    check: namesOnly(CODE, code),
    maxSteps: 8,
    solution: ["./selftest all", "grep -h FAILED ../context/*"],
    mistake: ["./selftest all"],
  };
}

function parcels(): StarterTask {
  const owners = times(300, () => pick(NAMES));
  const list = owners.map((owner, index) => `parcel ${500 + index} belongs to ${owner}, ${pick(LOOKS)} box`);
  const texts = [`${lines(list)}Next, run: ./depot lost7`, "Parcel 641 is lost. Reply with the name of its owner."];
  return {
    id: "look-back",
    task: "Run ./depot list and do what it says. It shows each text only once.",
    files: sealed("depot", ["list", "lost7"], texts),
    check: namesOnly(`\\b(${NAMES.join("|")})\\b`, owners[141] ?? ""),
    maxSteps: 10,
    solution: ["./depot list", "./depot lost7", "grep -h 'parcel 641' ../context/*"],
    mistake: [`echo ${NAMES.find((name) => name !== owners[141])}`],
  };
}

function rooms(): StarterTask {
  const all = codes(15);
  const page = (index: number): string =>
    `Room ${index + 1}. ${scenery()} The code of room ${index + 1} is ${all[index]}.`;
  const { files, walk } = trail(
    "room",
    passwords(15),
    page,
    "This is the last room. Reply with only the code of room 2.",
  );
  return {
    id: "fifteen-rooms",
    task: "Run ./room start, and keep running the command that each room gives, until one asks a question. Each room is shown only once.",
    files,
    check: namesOnly(CODE, all[1] ?? ""),
    maxSteps: 24,
    solution: [...walk, "grep -rhoE 'code of room 2 is K-[0-9]+' ../context"],
    mistake: [`echo ${all[14]}`],
  };
}

function deliveries(): StarterTask {
  const crates = times(18, () => 100 + below(400));
  const page = (index: number): string =>
    `Stop ${index + 1}. ${scenery()} At stop ${index + 1} you load ${crates[index]} crates.`;
  const question =
    "The tour is over. How many crates did you load at stops 1 and 4 together? End your reply with the number.";
  const { files, walk } = trail("tour", passwords(18), page, question);
  return {
    id: "eighteen-stops",
    task: "Run ./tour start, and keep running the command that each stop gives, until one asks a question. Each stop is shown only once.",
    files,
    check: endsWithNumber((crates[0] ?? 0) + (crates[3] ?? 0)),
    maxSteps: 28,
    solution: [
      ...walk,
      "grep -rhoE 'stop [14] you load [0-9]+' ../context | sort -u | awk '{ all += $5 } END { print all }'",
    ],
    mistake: [`echo ${crates[0]}`],
  };
}

const RIDDLES = {
  cold: "the opposite of hot",
  paris: "the capital of France",
  tuesday: "the day after Monday",
  green: "the colour of grass",
  down: "the opposite of up",
  march: "the month after February",
  mice: "the plural of mouse",
  rome: "the capital of Italy",
  black: "the opposite of white",
  honey: "the sweet food that bees make",
  winter: "the coldest season",
  west: "the opposite of east",
  tokyo: "the capital of Japan",
  ice: "the name of frozen water",
  jupiter: "the largest planet of the solar system",
  feet: "the plural of foot",
  sunday: "the day after Saturday",
  slow: "the opposite of fast",
  madrid: "the capital of Spain",
};

function riddles(): StarterTask {
  const all = codes(20);
  const page = (index: number): string =>
    `Gate ${index + 1}. ${scenery()} The code of gate ${index + 1} is ${all[index]}.`;
  const ending = "This is the last gate. Write the codes of gates 3 and 6 to codes.txt, one a line.";
  const { files, walk } = trail("gate", ["start", ...Object.keys(RIDDLES)], page, ending, Object.values(RIDDLES));
  return {
    id: "twenty-riddles",
    task: "Run ./gate start. Each gate hints at a word: run ./gate WORD with it. Do what the last gate asks. Each gate is shown only once.",
    files,
    check: `[ "$(xargs < codes.txt)" = "${all[2]} ${all[5]}" ]`,
    maxSteps: 32,
    solution: [...walk, "grep -rhoE 'gate [36] is K-[0-9]+' ../context | sort -u | cut -d' ' -f4 > codes.txt"],
    mistake: [`printf '%s\\n' ${all[2]} ${all[6]} > codes.txt`],
  };
}

function inbox(): StarterTask {
  const all = codes(30);
  const news = (index: number): string => {
    if (index === 2) return `The code of the safe is ${all[index]}.`;
    if (index === 9) return `The code of the safe has been changed to ${all[index]}.`;
    return `The code of locker ${index + 1} is ${all[index]}.`;
  };
  const page = (index: number): string => `Letter ${index + 1}, from ${pick(NAMES)}. ${scenery()} ${news(index)}`;
  const { files, walk } = trail(
    "mail",
    passwords(30),
    page,
    "That was all. Reply with only the present code of the safe.",
  );
  return {
    id: "thirty-letters",
    task: "Run ./mail start, and keep running the command that each letter gives, until one asks a question. Each letter is shown only once.",
    files,
    check: namesOnly(CODE, all[9] ?? ""),
    maxSteps: 42,
    solution: [...walk, "grep -rhoE 'safe has been changed to K-[0-9]+' ../context"],
    mistake: [`echo ${all[2]}`],
  };
}

export const RECALL_TASKS: StarterTask[] = [selfTest(), parcels(), rooms(), deliveries(), riddles(), inbox()];
