/**
 * A browser records MP4 in fragments, timed by the clock on the wall. This puts the same encoded pictures into a plain
 * MP4, which slide programs can play and seek in, and gives each the time that it is meant to have.
 */
/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const TICKS = 1000; // of the file's clock, in one frame

/** @param {Bytes} bytes @param {number} at */
const numberAt = (bytes, at) => new DataView(bytes.buffer, bytes.byteOffset).getUint32(at);

/** The contents of the boxes at a path, such as "moov/trak". A box is its size, its name and its contents.
 * @param {Bytes} bytes @param {string} path @returns {Bytes[]} */
function find(bytes, path) {
  const [name, ...rest] = path.split("/");
  const found = [];
  for (let at = 0, size = 0; at < bytes.length; at += size) {
    const long = numberAt(bytes, at) === 1;
    size = numberAt(bytes, at + (long ? 12 : 0)) || bytes.length - at;
    const named = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
    if (named === name) found.push(bytes.subarray(at + (long ? 16 : 8), at + size));
  }
  return rest.length ? found.flatMap((contents) => find(contents, rest.join("/"))) : found;
}

/** Numbers take four bytes each. @param {string} name @param {(number | string | BlobPart)[]} contents */
function box(name, ...contents) {
  /** @param {number} number */
  const bytes = (number) => Uint8Array.of(number >>> 24, number >>> 16, number >>> 8, number);
  const body = new Blob(contents.map((each) => (typeof each === "number" ? bytes(each) : each)));
  return new Blob([bytes(8 + body.size), name, body]);
}

/** How many bytes each picture of a fragment takes. Flags say which of the optional numbers are there.
 * @param {Bytes} fragment */
function sizesIn(fragment) {
  /** @param {Bytes} contents @param {number[]} flags */
  const room = (contents, ...flags) => 4 * flags.filter((flag) => numberAt(contents, 0) & flag).length;
  const [header] = find(fragment, "tfhd");
  return find(fragment, "trun").flatMap((list) => {
    const [first, each] = [8 + room(list, 0x1, 0x4, 0x100), room(list, 0x100, 0x200, 0x400, 0x800)];
    return Array.from({ length: numberAt(list, 4) }, (_, i) =>
      room(list, 0x200) ? numberAt(list, first + i * each) : numberAt(header, 8 + room(header, 0x1, 0x1, 0x2, 0x8)),
    );
  });
}

/** @param {Bytes} recorded one track of H.264, with its pictures in the order of showing
 * @param {number[]} lengths of the pictures, in frames
 * @param {{width: number, height: number, rate: number}} format the rate is in frames a second */
export function plainMp4(recorded, lengths, { width, height, rate }) {
  const sizes = find(recorded, "moof/traf").flatMap(sizesIn);
  if (!sizes.length) throw new Error("nothing was recorded");
  // A busy encoder may drop a picture. The last one then stays for longer.
  const sum = (/** @type {number[]} */ numbers) => numbers.reduce((a, b) => a + b, 0);
  const times = sizes.slice(1).map((_, i) => TICKS * (lengths[i] ?? 1));
  times.push(Math.max(TICKS, TICKS * sum(lengths) - sum(times)));

  const [clock, duration, one] = [TICKS * rate, sum(times), 1 << 16];
  const upright = [one, 0, 0, 0, one, 0, 0, 0, 1 << 30];
  const kept = (/** @type {string} */ path) => box(path.slice(-4), find(recorded, `moov/trak/mdia/${path}`)[0]);
  /** @param {number} offset of the first picture in the file */
  const head = (offset) => {
    const table = [
      kept("minf/stbl/stsd"), // how to decode them
      box("stts", 0, times.length, ...times.flatMap((time) => [1, time])),
      box("stss", 0, 1, 1), // decoding can begin at the first
      box("stsc", 0, 1, 1, sizes.length, 1), // they are all in one chunk
      box("stsz", 0, 0, sizes.length, ...sizes),
      box("stco", 0, 1, offset),
    ];
    const media = [
      box("mdhd", 0, 0, 0, clock, duration, 0x55c40000), // no language
      kept("hdlr"),
      box("minf", kept("minf/vmhd"), kept("minf/dinf"), box("stbl", ...table)),
    ];
    const track = box("tkhd", 3, 0, 0, 1, 0, duration, 0, 0, 0, 0, ...upright, width * one, height * one);
    const movie = box("mvhd", 0, 0, 0, clock, duration, one, 1 << 24, 0, 0, ...upright, 0, 0, 0, 0, 0, 0, 2);
    const kind = box("ftyp", "mp42", 0, "mp42isomavc1");
    return new Blob([kind, box("moov", movie, box("trak", track, box("mdia", ...media)))]);
  };
  return new Blob([head(head(0).size + 8), box("mdat", ...find(recorded, "mdat"))], { type: "video/mp4" });
}
