import { anthropic, bedrock, litellm, openRouterClaude, vertex } from "./claude.ts";
import { gemini, openRouterGemini, vertexGemini } from "./gemini.ts";
import { deepseek, groq, kimi, mistral } from "./hosted.ts";
import { azure, openai } from "./openai.ts";
import { lmstudio, ollama, vllm } from "./self-hosted.ts";

export type { Imitation } from "./imitation.ts";

export const IMITATIONS = {
  openai,
  azure,
  anthropic,
  bedrock,
  "vertex-claude": vertex,
  "vertex-gemini": vertexGemini,
  litellm,
  "openrouter-claude": openRouterClaude,
  "openrouter-gemini": openRouterGemini,
  gemini,
  mistral,
  groq,
  kimi,
  deepseek,
  ollama,
  lmstudio,
  vllm,
};
