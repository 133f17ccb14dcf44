import { expect, test } from "vitest";
import { isWrittenCall } from "./written-call.ts";

const FUNCTIONS = ["shell", "file_write"];
const json = '{"name": "shell", "arguments": {"command": "ls"}}';
const fenced = (text, language = "") => `\`\`\`${language}\n${text}\n\`\`\``;

test.each([
  `<tool_call>\n${json}\n</tool_call>`,
  `I will look.\n<tool_call>\n${json}\n</tool_call>\nThe folder is empty.`,
  `Looking now. <tool_call>${json}</tool_call>`,
  '<tool_call>{"name": "bash", "argu',
  "<tool_call>",
  "<tool_call>shell\n<arg_key>command</arg_key><arg_value>ls</arg_value></tool_call>",
  "<function=shell>\n<parameter=command>ls</parameter>\n</function>",
  '<function=shell{"command": "ls"}</function>',
  `[TOOL_CALLS][${json}]`,
  '[TOOL_CALLS]shell[ARGS]{"command": "ls"}',
  `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>shell\n${fenced('{"command": "ls"}', "json")}<｜tool▁call▁end｜>`,
  'Checking.\n\n<｜DSML｜function_calls>\n<｜DSML｜invoke name="shell">',
  '<|tool_calls_section_begin|><|tool_call_begin|>functions.shell:0<|tool_call_argument_begin|>{"command": "ls"}<|tool_call_end|>',
  'First the files.\n<function_calls>\n<invoke name="shell">\n<parameter name="command">ls</parameter>\n</invoke>',
  '<minimax:tool_call>\n<invoke name="shell">',
  '<|start|>assistant<|channel|>commentary to=functions.shell <|constrain|>json<|message|>{"command": "ls"}<|call|>',
  'analysisWe list it.assistantcommentary to=functions.shell json{"command": "ls"}',
  `<|python_tag|>${json}`,
  json,
  `[${json}]`,
  '{"type": "function", "name": "shell", "parameters": {"command": "ls"}}',
  `Here goes:\n${json}`,
  fenced(json, "json"),
  `I'll list the files.\n${fenced(json, "json")}`,
  `I will list them.\n${fenced('{"tool": "shell", "args": {"command": "ls"}}', "json")}`,
  "{'name': 'shell', 'arguments': {'command': 'ls'}}",
  '{"tool_calls": [{"function": {"name": "shell", "arguments": "{}"}}]}',
  'Thought: I list them.\nAction: shell\nAction Input: {"command": "ls"}',
  "<shell>\n<command>ls</command>\n</shell>",
  '<tool name="shell">{"command": "ls"}</tool>',
  '[shell(command="ls")]',
  fenced('print(default_api.shell(command="ls"))', "tool_code"),
])("a call as text: %s", (text) => {
  expect(isWrittenCall(text, FUNCTIONS)).toBe(true);
});

test.each([
  "Qwen wraps its calls in <tool_call> tags, and Mistral opens them with [TOOL_CALLS].",
  "<tool_call> is the tag that Qwen uses for a shell call.",
  "[TOOL_CALLS] is Mistral's token.",
  `The parser failed on \`<tool_call>${json}</tool_call>\``,
  `The log holds <tool_call>${json}</tool_call> twice, and both are malformed.`,
  `A call looks like this:\n${fenced(`<tool_call>\n${json}\n</tool_call>`, "xml")}`,
  `The request's body is:\n${fenced(json, "json")}`,
  `The model wrote:\n> <tool_call>${json}</tool_call>`,
  'For example:\n<tool_call>{"name": "get_weather", "arguments": {}}</tool_call>',
  '{"name": "Ada", "arguments": 3}',
  '{"name": "shell", "count": 3}',
  '{"name": "shell", "description": "Runs.", "parameters": {"properties": {}}}',
  '[{"name": "shell", "calls": 3, "input": "a.txt"}]',
  '{"steps": [{"name": "shell", "args": ["-c", "ls"]}]}',
  "<shell><version>5.2</version></shell>",
  "shell(command=x) returns the output (as text)",
  "<tools><hammer/></tools>",
  "shell (the function) ran 3 times",
  "42",
])("an answer: %s", (text) => {
  expect(isWrittenCall(text, FUNCTIONS)).toBe(false);
});
