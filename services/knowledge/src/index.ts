export { type KnowledgeAgentOptions, startKnowledgeAgent } from "./agent.ts";
export { type KnowledgeOptions, startKnowledge } from "./service.ts";
export { KnowledgeSettings } from "./settings.ts";
