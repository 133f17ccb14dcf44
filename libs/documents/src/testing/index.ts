export { docxOf, oneOfEach, pptxOf, xlsxOf, zipOf } from "./office.ts";
export { pdfOf } from "./pdf.ts";
