import { expect, test } from "vitest";
import { faultOf } from "./image.ts";

const hex = (text) => Buffer.from(text.replaceAll(" ", ""), "hex");
const side = (pixels) => pixels.toString(16).padStart(8, "0");
const png = (width, height) =>
  hex(
    `89504e470d0a1a0a 0000000d49484452 ${side(width)}${side(height)}0800000000 00000000 0000000249444154 789c 00000000 0000000049454e44ae426082`,
  );

/** The frame of each format, around hardly any pixels. The JPEG's first segment holds a thumbnail's end mark. */
const IMAGES = {
  png: png(3, 2),
  jpeg: hex("ffd8 ffe10006ffd8ffd9 ffc0000b080002000301011100 ffda000801010000 3f00 1234 ffd9"),
  gif: hex("474946383961 03000200 000000 2c0000000003000200 00 02024401 00 3b"),
  webp: hex("52494646 1a000000 57454250 5650384c 0d000000 2f02400000 0710fd8ffe0722a2 ff"),
};

test.each(Object.entries(IMAGES))(
  "a whole %s passes, with bytes after its end too, and no part of one does",
  (format, bytes) => {
    expect(faultOf(bytes, format)).toBeUndefined();
    expect(faultOf(Buffer.concat([bytes, Buffer.from("\r\n")]), format)).toBeUndefined();
    for (let length = 1; length < bytes.length; length++)
      expect(faultOf(bytes.subarray(0, length), format)).toMatch(/cut off/);
  },
);

test("an image with too many pixels is named with its size", () => {
  expect(faultOf(png(1_280, 8_000), "png")).toBeUndefined();
  expect(faultOf(png(1_280, 9_000), "png")).toMatch(/1280x9000 .* scale it/);
  expect(faultOf(png(7_000, 7_000), "png")).toMatch(/too large/);
  expect(faultOf(png(0, 10), "png")).toMatch(/damaged/);
});
