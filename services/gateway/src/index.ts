export { GatewaySettings } from "./settings.ts";
