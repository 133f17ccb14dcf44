export { type EmbeddingsServer, startEmbeddingsServer } from "./embeddings-server.ts";
export { pdfOf } from "./pdf.ts";
export { startTestPostgres } from "./postgres.ts";
