import { highlight } from "../parse/code.ts";
import { serve } from "./serve.ts";

serve(highlight);
