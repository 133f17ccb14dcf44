export { type EmbeddingsServer, startEmbeddingsServer } from "./embeddings-server.ts";
export { startTestPostgres } from "./postgres.ts";
