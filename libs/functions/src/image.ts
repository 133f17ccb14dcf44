// Providers refuse a whole request for one bad image, so what can be known without decoding it is checked first.
import { imageDimensionsFromData } from "image-dimensions";

export const IMAGE_FORMATS = ["png", "jpeg", "gif", "webp"] as const;
type ImageFormat = (typeof IMAGE_FORMATS)[number];

/** Anthropic's limit, which is the lowest. */
const MAX_SIDE = 8_000;
/** Groq's. */
const MAX_PIXELS = 33_177_600;

/** What is wrong with an image, and what the model can do about it. */
export function faultOf(bytes: Buffer, format: ImageFormat): string | undefined {
  const size = imageDimensionsFromData(bytes);
  if (!size?.width || !size.height || !IS_WHOLE[format](bytes))
    return "it is damaged or cut off, so make it again, or inspect it with a command";
  const { width, height } = size;
  if (Math.max(width, height) <= MAX_SIDE && width * height <= MAX_PIXELS) return undefined;
  return `${width}x${height} pixels is too large, so scale it, or cut it into pieces, of at most 2000 a side to see it`;
}

const IS_WHOLE: Record<ImageFormat, (bytes: Buffer) => boolean> = {
  png(bytes) {
    let hasPixels = false;
    for (let at = 8; at + 12 <= bytes.length; at += 12 + bytes.readUInt32BE(at)) {
      const chunk = bytes.toString("latin1", at + 4, at + 8);
      if (chunk === "IEND") return hasPixels;
      hasPixels ||= chunk === "IDAT";
    }
    return false;
  },
  jpeg(bytes) {
    // The segments before the scan may hold a thumbnail, with an end mark of its own.
    let at = 2;
    while (at + 4 <= bytes.length && bytes[at] === 0xff && bytes[at + 1] !== 0xda)
      at += bytes[at + 1] === 0xff ? 1 : 2 + bytes.readUInt16BE(at + 2);
    return bytes.includes(Buffer.of(0xff, 0xd9), at);
  },
  gif: (bytes) => bytes.subarray(-64).includes(Buffer.of(0x00, 0x3b)),
  webp: (bytes) => bytes.readUInt32LE(4) + 8 <= bytes.length,
};
