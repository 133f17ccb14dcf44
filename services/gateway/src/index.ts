export { type Gateway, type GatewayOptions, startGateway } from "./gateway.ts";
export { GatewaySettings } from "./settings.ts";
