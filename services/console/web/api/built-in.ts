/** What the page knows of the built-in functions. The bundler fills it in from their definitions. */
declare const BUILT_IN: {
  functions: { name: string; headline?: string; question?: string }[];
};

export const { functions: FUNCTIONS } = BUILT_IN;
