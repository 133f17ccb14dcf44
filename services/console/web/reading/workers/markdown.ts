import { parseMarkdown } from "../parse/markdown.ts";
import { serve } from "./serve.ts";

serve(parseMarkdown);
