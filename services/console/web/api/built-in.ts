/** What the page knows of the built-in functions and agents. The bundler fills it in from their definitions. */
declare const BUILT_IN: {
  functions: { name: string; headline?: string; question?: string }[];
  rootAgents: { name: string; description: string }[];
};

export const { functions: FUNCTIONS, rootAgents: ROOT_AGENTS } = BUILT_IN;
