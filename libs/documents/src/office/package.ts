// A DOCX, XLSX or PPTX is a zip of parts that point at each other.
import { posix } from "node:path";
import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { type Entry, fromBufferPromise, type ZipFile } from "yauzl";
import { LIMITS, locked, pastLimit, Refusal } from "../refusal.ts";
import { all, type Element, parseXml, type Take } from "./xml.ts";

export interface Link {
  id: string;
  /** The last word of its type, which is the same in the strict and the transitional form of the standard. */
  type: string;
  path: string;
}

/** Where parts are by custom. Some programs write no links to them, and most readers do without. */
const USUAL: Record<string, RegExp> = {
  "": /^(?:word\/document|xl\/workbook|ppt\/presentation)\.xml$/,
  word: /^word\/(styles|numbering|footnotes|endnotes|comments|header|footer)\d*\.xml$/,
  xl: /^xl\/(styles|sharedstrings)\.xml$/,
};

export class Package {
  readonly #zip: ZipFile;
  readonly #entries: Map<string, Entry>;
  #unpacked = 0;

  static async open(bytes: Buffer): Promise<Package> {
    const zip = await fromBufferPromise(bytes);
    if (zip.entryCount > LIMITS.packedFiles) throw pastLimit(LIMITS.packedFiles, "files packed in it");
    return new Package(zip, await Array.fromAsync(zip.eachEntry()));
  }

  private constructor(zip: ZipFile, entries: Entry[]) {
    this.#zip = zip;
    this.#entries = new Map(entries.map((entry) => [entry.fileName.toLowerCase(), entry]));
  }

  /** Each reading counts towards the limit. The zip reader stops a part that is longer than it says. */
  async bytes(path: string): Promise<Buffer> {
    const entry = this.#entries.get(path);
    if (!entry) throw new Error(`its part ${path} is missing.`);
    if (entry.isEncrypted()) throw locked();
    this.#unpacked += entry.uncompressedSize;
    if (this.#unpacked > LIMITS.unpackedBytes) {
      throw new Refusal(`unpacks to more than ${LIMITS.unpackedBytes / 2 ** 20} MiB. Split it.`, "too_long");
    }
    const bytes = await buffer(await this.#zip.openReadStreamPromise(entry));
    if (crc32(bytes) !== entry.crc32) throw new Error(`its part ${path} is damaged.`);
    return bytes;
  }

  async xml(path: string, take?: Take): Promise<Element> {
    const bytes = await this.bytes(path);
    const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
    return parseXml(new TextDecoder(encoding).decode(bytes), take);
  }

  /** What a part points at, or with "" the package itself. Nothing outside the package is followed. */
  async links(from: string): Promise<Link[]> {
    const stated = await this.#statedLinks(from);
    const usual = from === "" || USUAL[""]?.test(from) ? USUAL[from.replace(/\/.*/, "")] : undefined;
    const others = [...(usual ? this.#entries.keys() : [])].flatMap((path) => {
      const [found, name = "officeDocument"] = usual?.exec(path) ?? [];
      const type = name.replace("strings", "Strings");
      return found && !stated.some((link) => link.type === type) ? { id: path, type, path } : [];
    });
    return [...stated, ...others];
  }

  /** Where a part's hyperlinks lead, by their id. */
  async addresses(from: string): Promise<Map<string | undefined, string | undefined>> {
    const outward = (await this.#relationships(from)).filter(({ attributes }) => attributes.TargetMode === "External");
    return new Map(outward.map(({ attributes }) => [attributes.Id ?? "", attributes.Target]));
  }

  async #relationships(from: string): Promise<Element[]> {
    const list = posix.join(posix.dirname(from), "_rels", `${posix.basename(from)}.rels`);
    return this.#entries.has(list) ? all(await this.xml(list), "Relationship") : [];
  }

  async #statedLinks(from: string): Promise<Link[]> {
    const folder = posix.dirname(from);
    return (await this.#relationships(from)).flatMap(({ attributes }) => {
      const { Id: id = "", Type = "", Target = "", TargetMode } = attributes;
      const path = posix.resolve("/", folder, Target.replaceAll("\\", "/")).slice(1).toLowerCase();
      const known = [path, path.replaceAll("%20", " ")].find((one) => this.#entries.has(one));
      return TargetMode === "External" || !known ? [] : { id, type: posix.basename(Type), path: known };
    });
  }

  /** The parts of one type among `links`. */
  xmlOfType(links: Link[], type: string): Promise<Element[]> {
    const paths = links.filter((link) => link.type === type).map(({ path }) => path);
    return Array.fromAsync(paths, (path) => this.xml(path));
  }
}

/** The part that holds a document's body, a workbook's sheets or a presentation's slides. */
export interface Main {
  pack: Package;
  path: string;
  root: Element;
  links: Link[];
  /** See `readMarked`. */
  withMarks: boolean;
}
