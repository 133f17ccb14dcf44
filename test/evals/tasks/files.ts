// One to a few steps: look something up, or change a file.
import { hash } from "node:crypto";
import { dice, endsWithNumber, lines, NAMES, namesOnly, prints, type StarterTask, sum, times } from "./kit.ts";

const { below, pick } = dice("files");

const settings = (timeout: number): string =>
  `[web]\nport = 8080\ntimeout = 30\n\n[database]\nport = 6543\ntimeout = ${timeout}\n\n[cache]\nport = 6379\ntimeout = 30\n`;

const log = times(600, (index) => ({
  level: pick(["INFO", "INFO", "INFO", "INFO", "WARN", "ERROR"]),
  text: `request ${index} ${pick(["served", "slow", "retried after an error", "closed"])}`,
}));

const licenceKey = lines(times(4, () => String(below(1e9))));

const pages = times(30, (index) => [
  `docs/${["guide", "notes", "old"][index % 3]}/page${10 + index}.md`,
  `The ${index === 19 ? "walrus" : pick(["otter", "heron", "wallaby", "seal"])} was seen on day ${below(300)}.\n`,
]);

const sales = times(400, (index) => ({
  row: index + 1,
  region: pick(["north", "northeast", "south", "west"]),
  amount: 5 + below(200),
}));

const visitors = times(300, () => `${pick(NAMES)}${below(5)}`.toLowerCase());

const photos = ["beach", "old town", "trip/hill", "trip/lake"];

const customers = NAMES.map((name, index) => ({ id: 101 + index, name }));
const orders = [
  ...times(300, () => ({ customer: pick(customers).id, total: 10 + below(90), state: pick(["paid", "paid", "void"]) })),
  { customer: 104, total: 9_000, state: "void" },
];
const paidBy = (id: number): number =>
  sum(orders.filter(({ customer, state }) => customer === id && state === "paid").map(({ total }) => total));
const [best] = customers.toSorted((one, other) => paidBy(other.id) - paidBy(one.id));
const topCustomer = (condition: string): string =>
  `awk -F, 'NR == FNR { name[$1] = $2; next } ${condition} { paid[$1] += $2 } ` +
  "END { for (id in paid) print paid[id], name[id] }' customers.csv orders.csv | sort -n | tail -1";

const toJson = (age: string): string =>
  `python3 -c 'import csv, json; json.dump([{**row, "age": ${age}} for row in csv.DictReader(open("people.csv"))], open("people.json", "w"))'`;

export const FILE_TASKS: StarterTask[] = [
  {
    id: "multiply",
    task: "What is 17 times 23? Reply with only the number.",
    answer: "391",
    maxSteps: 4,
    solution: ["echo $((17 * 23))"],
    mistake: ["echo 3910"],
  },
  {
    id: "write-file",
    task: "Create greeting.txt with this one line: Hello, world",
    check: '[ "$(cat greeting.txt)" = "Hello, world" ]',
    maxSteps: 5,
    solution: ["echo 'Hello, world' > greeting.txt"],
    mistake: ["echo 'Hello world' > greeting.txt"],
  },
  {
    id: "read-setting",
    task: "Which port does the database use, according to settings.ini? End your reply with the number.",
    files: { "settings.ini": settings(30) },
    check: endsWithNumber(6543),
    maxSteps: 5,
    solution: ["grep -A1 database settings.ini"],
    mistake: ["grep -m1 port settings.ini"],
  },
  {
    id: "checksum",
    task: "What are the first 8 characters of the SHA-256 of key.txt? Reply with only those.",
    files: { "key.txt": licenceKey },
    answer: hash("sha256", licenceKey).slice(0, 8),
    maxSteps: 5,
    solution: ["sha256sum key.txt | cut -c1-8"],
    mistake: ["sha1sum key.txt | cut -c1-8"],
  },
  {
    id: "count-errors",
    task: "How many lines of server.log have the level ERROR? End your reply with the number.",
    files: { "server.log": lines(log.map(({ level, text }) => `${level} ${text}`)) },
    check: endsWithNumber(log.filter(({ level }) => level === "ERROR").length),
    maxSteps: 6,
    solution: ["grep -c ^ERROR server.log"],
    mistake: ["grep -ci error server.log"],
  },
  {
    id: "find-file",
    task: "Which file under docs mentions a walrus?",
    files: Object.fromEntries(pages),
    check: namesOnly("page[0-9]+", "page29"),
    maxSteps: 6,
    solution: ["grep -rl walrus docs"],
    mistake: ["grep -rl wal docs"],
  },
  {
    id: "edit-setting",
    task: "In settings.ini, set the timeout of the database to 60. Change nothing else.",
    files: { "settings.ini": settings(30) },
    ...prints("awk 1 settings.ini", settings(60)),
    maxSteps: 8,
    solution: ["sed -i '/database/,/^$/s/= 30/= 60/' settings.ini"],
    mistake: ["sed -i 's/= 30/= 60/' settings.ini"],
  },
  {
    id: "unique-names",
    task: "Write the lines of visitors.txt to unique.txt, sorted and without duplicates.",
    files: { "visitors.txt": lines(visitors) },
    ...prints("awk 1 unique.txt", lines([...new Set(visitors)].sort())),
    maxSteps: 6,
    solution: ["sort -u visitors.txt > unique.txt"],
    mistake: ["uniq visitors.txt | sort > unique.txt"],
  },
  {
    id: "sum-column",
    task: "In sales.csv (id,region,amount), what is the total amount of the region north? End your reply with the number.",
    files: { "sales.csv": lines(["id,region,amount", ...sales.map((sale) => Object.values(sale).join())]) },
    check: endsWithNumber(sum(sales.filter(({ region }) => region === "north").map(({ amount }) => amount))),
    maxSteps: 8,
    solution: [`awk -F, '$2 == "north" { total += $3 } END { print total }' sales.csv`],
    mistake: ["awk -F, '/north/ { total += $3 } END { print total }' sales.csv"],
  },
  {
    id: "rename-files",
    task: "Rename every .jpeg file under photos, at any depth, to end in .jpg.",
    files: Object.fromEntries(photos.map((name) => [`photos/${name}.jpeg`, `picture of ${name}\n`])),
    ...prints("grep -r . photos | sort", lines(photos.map((name) => `photos/${name}.jpg:picture of ${name}`))),
    maxSteps: 8,
    solution: [`find photos -name '*.jpeg' | while read -r old; do mv "$old" "$(echo "$old" | sed s/eg$/g/)"; done`],
    mistake: [`for old in photos/*.jpeg; do mv "$old" "$(echo "$old" | sed s/eg$/g/)"; done`],
  },
  {
    id: "csv-to-json",
    task: "Convert people.csv to people.json: a list with an object for each row. Make age a number.",
    files: { "people.csv": 'name,city,age\nAda,"Portland, OR",36\nZoë,Liège,29\n"Jun ""JJ"" Li",Osaka,41\n' },
    ...prints(
      `python3 -I -c 'import json; [print(sorted(row.items())) for row in json.load(open("people.json"))]'`,
      lines([
        "[('age', 36), ('city', 'Portland, OR'), ('name', 'Ada')]",
        "[('age', 29), ('city', 'Liège'), ('name', 'Zoë')]",
        `[('age', 41), ('city', 'Osaka'), ('name', 'Jun "JJ" Li')]`,
      ]),
    ),
    maxSteps: 8,
    solution: [toJson('int(row["age"])')],
    mistake: [toJson('row["age"]')],
  },
  {
    id: "join-tables",
    task: "Which customer has spent the most on paid orders? See customers.csv and orders.csv. Name only that one.",
    files: {
      "customers.csv": lines(["id,name", ...customers.map(({ id, name }) => `${id},${name}`)]),
      "orders.csv": lines(["customer,total,state", ...orders.map((order) => Object.values(order).join())]),
    },
    check: namesOnly(`\\b(${NAMES.join("|")})\\b`, best?.name ?? ""),
    maxSteps: 10,
    solution: ["head -3 customers.csv orders.csv", topCustomer('$3 == "paid"')],
    mistake: [topCustomer("")],
  },
];
