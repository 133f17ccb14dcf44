import { checkSvg } from "../parse/svg.ts";
import { serve } from "./serve.ts";

serve(checkSvg);
