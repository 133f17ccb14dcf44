import type { Descriptor } from "./descriptor.ts";

const files = await Promise.all([
  import("./built-in/shell.ts"),
  import("./built-in/file-read.ts"),
  import("./built-in/file-write.ts"),
  import("./built-in/file-edit.ts"),
  import("./built-in/glob.ts"),
  import("./built-in/grep.ts"),
  import("./built-in/browser.ts"),
  import("./built-in/web-search.ts"),
  import("./built-in/knowledge-search.ts"),
  import("./built-in/propose-memory.ts"),
  import("./built-in/delegate.ts"),
  import("./built-in/update-plan.ts"),
  import("./built-in/ask-user.ts"),
  import("./built-in/submit-result.ts"),
]);

/** In the order in which the model sees them. */
export const FUNCTIONS: readonly Descriptor[] = files.map((file) => file.default);
