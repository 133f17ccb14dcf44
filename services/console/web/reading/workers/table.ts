import { parseTable } from "../parse/table.ts";
import { serve } from "./serve.ts";

serve(parseTable);
