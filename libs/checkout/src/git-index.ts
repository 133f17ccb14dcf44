// The files that git tracks, from the bytes of `.git/index`, for those who cannot ask git.

export interface GitIndex {
  bytes: Uint8Array;
  /** Of an object's id in this repository. */
  idBytes: number;
}

export interface Tracked {
  path: string;
  isLink: boolean;
  isExecutable: boolean;
}

const MAX_PATH_BYTES = 4_096;

/** It ends where the index stops making sense. */
export function* trackedIn({ bytes, idBytes }: GitIndex): Generator<Tracked> {
  if (bytes.length < 12) return;
  const [view, decoder] = [new DataView(bytes.buffer, bytes.byteOffset, bytes.length), new TextDecoder()];
  // In version 4 nothing is padded, and a path begins with how many bytes of the last one it drops.
  const isCompressed = view.getUint32(4) === 4;
  const path = new Uint8Array(MAX_PATH_BYTES);
  // An entry is its times, mode and sizes, an object's id, flags, perhaps more flags, and its path.
  const flagsAt = 40 + idBytes;
  for (let [at, length, left] = [12, 0, view.getUint32(8)]; left > 0; left--) {
    let start = at + flagsAt + ((bytes[at + flagsAt] ?? 0) & 0x40 ? 4 : 2);
    let dropped = isCompressed ? -1 : length;
    for (let goesOn = isCompressed; goesOn; start++) {
      const byte = bytes[start] ?? 0;
      [dropped, goesOn] = [(dropped + 1) * 0x80 + (byte & 0x7f), byte >= 0x80];
    }
    const [kept, end] = [length - dropped, bytes.indexOf(0, start)];
    length = kept + end - start;
    if (end < 0 || kept < 0 || length > MAX_PATH_BYTES) return;
    path.set(bytes.subarray(start, end), kept);
    const mode = view.getUint32(at + 24);
    yield { path: decoder.decode(path.slice(0, length)), isLink: mode === 0o120000, isExecutable: mode === 0o100755 };
    at = isCompressed ? end + 1 : at + ((end - at + 8) & ~7);
  }
}
