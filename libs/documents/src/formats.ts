// Which formats are read and which are not, by a file's name. It loads no parser.

const OFFICE = "application/vnd.openxmlformats-officedocument";

const CODE = `asm astro bash bat c cc cjs clj cljs cmake cpp cs css cts cu cxx dart el elm erb erl ex exs f90 fish fs go gql
  gradle graphql groovy h hcl hh hpp hs java jl js jsp jsx kt kts less lisp lua m mjs mk ml mm mts nim nix pas php pl pm
  proto ps1 py pyi r rb rs sass scala scm scss sh sol sql sv svelte swift tcl tf ts tsx v vb vhd vue zig zsh`;

export const FORMATS = {
  pdf: { what: "a PDF", mediaType: "application/pdf", endings: "pdf" },
  docx: { what: "a Word document", mediaType: `${OFFICE}.wordprocessingml.document`, endings: "docx docm dotx dotm" },
  xlsx: { what: "an Excel workbook", mediaType: `${OFFICE}.spreadsheetml.sheet`, endings: "xlsx xlsm xltx xltm" },
  pptx: {
    what: "a PowerPoint presentation",
    mediaType: `${OFFICE}.presentationml.presentation`,
    endings: "pptx pptm ppsx ppsm potx potm",
  },
  html: { what: "a web page", mediaType: "text/html", endings: "html htm xhtml xht shtml" },
  csv: { what: "a CSV file", mediaType: "text/csv", endings: "csv" },
  tsv: { what: "a TSV file", mediaType: "text/tab-separated-values", endings: "tsv tab" },
  markdown: { what: "Markdown", mediaType: "text/markdown", endings: "md mdx markdown" },
  text: { what: "plain text", mediaType: "text/plain", endings: "txt text rst adoc org tex" },
  code: { what: "source code", mediaType: "text/plain", endings: CODE },
} as const;
export type Format = keyof typeof FORMATS;

type Unread = [endings: string, what: string, advice: string];

const UNREAD_DOCUMENTS: Unread[] = [
  ["rtf", "an RTF document", "Save it as DOCX or PDF"],
  ["doc", "an old Word document (.doc)", "Save it as DOCX"],
  ["xls xlt", "an old Excel workbook (.xls)", "Save it as XLSX"],
  ["xlsb", "a binary Excel workbook (.xlsb)", "Save it as XLSX"],
  ["ppt pps", "an old PowerPoint presentation (.ppt)", "Save it as PPTX"],
  ["cfb", "an old Office file (.doc, .xls, .ppt or .msg)", "Save it as DOCX, XLSX, PPTX or PDF"],
  ["office-xml", "an Office document in flat XML", "Save it as DOCX, XLSX or PPTX"],
  ["odt ott fodt ods ots fods odp otp fodp odg", "an OpenDocument file (ODF)", "Save it as DOCX, XLSX, PPTX or PDF"],
  ["pages numbers", "an Apple iWork file", "Export it as DOCX, XLSX or PDF"],
  ["epub", "an EPUB book", "Convert it to PDF or HTML"],
  ["mobi azw3 fb2 djvu chm", "an e-book", "Convert it to PDF or HTML"],
  ["ps eps xps oxps vsdx", "a PostScript, XPS or Visio file", "Convert it to PDF"],
  ["eml emlx msg mbox pst", "mail", "Save the message as PDF or text, and its attachments as files"],
  ["mht mhtml webarchive", "a web archive", "Save the page as HTML or PDF"],
  ["rss atom dita dbk", "a feed, or a document in XML", "Convert it to HTML or PDF"],
  ["ipynb", "a Jupyter notebook", "Convert it with `jupyter nbconvert --to markdown`"],
];
const NO_DOCUMENTS: Unread[] = [
  ["png jpg jpeg gif webp bmp tif tiff heic avif ico psd svg", "an image", "Make a PDF of it, and run OCR on that"],
  ["zip tar gz tar.gz tgz bz2 xz zst 7z rar jar", "an archive", "Unpack it first"],
  ["mp3 wav flac ogg m4a mp4 mov mkv webm avi", "sound or video", "Make a transcript of it"],
  ["sqlite parquet", "a database", "Export it as CSV"],
];

const wordsOf = (text: string): string[] => text.split(/\s+/);
const ALL = Object.keys(FORMATS) as Format[];
const BY_ENDING = new Map(ALL.flatMap((format) => wordsOf(FORMATS[format].endings).map((end) => [end, format])));
const PROBLEMS = new Map(
  [...UNREAD_DOCUMENTS, ...NO_DOCUMENTS].flatMap(([endings, what, advice]) =>
    wordsOf(endings).map((ending) => [ending, `is ${what}, which is not read. ${advice}.`]),
  ),
);

/** In lower case, with no dot. A name may be an address, whose host and query are no part of it. */
export function endingOf(name: string): string {
  const path = URL.canParse(name) && name.includes("://") ? new URL(name).pathname : name;
  return /[^/\\]\.([^./\\]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
}

export const formatOfEnding = (ending: string): Format | undefined => BY_ENDING.get(ending);

export function formatOfMediaType(mediaType: string): Format | undefined {
  if (mediaType === "application/xhtml+xml") return "html";
  return ALL.find((format) => FORMATS[format].mediaType === mediaType);
}

/** A person would expect it to be read, as they would not an image or an archive. */
export const isUnreadDocument = (ending: string): boolean =>
  UNREAD_DOCUMENTS.some(([endings]) => wordsOf(endings).includes(ending));

/** What a folder holds for programs. The last is the lock that Office keeps beside an open file. */
export const isPassedOver = (name: string): boolean => /^(\..*|node_modules|__MACOSX|~\$.*)$/.test(name);

/** Why a file that came with its folder is no document of it: the rest of a sentence that begins with its name. */
export function causeToLeave(path: string, isIgnoredByGit: boolean): string | undefined {
  const ending = endingOf(path);
  const format = formatOfEnding(ending);
  if (ending && !format)
    return problemOfEnding(ending) ?? "has no ending of a document or of code. To add it, name it.";
  // Documents are often kept out of git for their size. Code that is kept out is built, fetched or private.
  const isDerived = format === "code" && (isIgnoredByGit || /\.min\.\w+$/.test(path));
  return isDerived ? "is code that is minified, or that git ignores. To add it, name it." : undefined;
}

/** For a format that is known and not read: the rest of a sentence that begins with the file's name. */
export const problemOfEnding = (ending: string): string | undefined => PROBLEMS.get(ending);
