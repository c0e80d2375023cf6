/** Reads what `wire.py` packs: a length, that much JSON, then the bytes of its arrays. */

/** @type {Record<string, any>} */
const KINDS = { float64: Float64Array, float32: Float32Array, int32: Int32Array, uint8: Uint8Array };

/** @param {Uint8Array} bytes @param {(key: string) => any} [part] */
function unpack(bytes, part) {
  const end = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  return JSON.parse(new TextDecoder().decode(bytes.subarray(4, end)), (_, value) => {
    if (value?.$part) return part?.(value.$part);
    if (!value?.$array) return value;
    const [kind, offset, size, width] = value.$array;
    const flat = new KINDS[kind](new Uint8Array(bytes.subarray(end + offset, end + offset + size)).buffer);
    if (!width) return flat;
    return Array.from({ length: flat.length / width }, (_, row) => flat.subarray(row * width, (row + 1) * width));
  });
}

/** Python sends each part of a scene once. An unchanged part stays the same object, so `===` spots a change. */
export class Receiver {
  /** @type {Map<string, any>} */
  parts = new Map();

  /** @param {Uint8Array} bytes @returns {?import("./types.js").Scene} null if a part never arrived */
  read(bytes) {
    const { scene, fresh, held } = unpack(bytes);
    const parts = new Map();
    for (const key of held) {
      if (!this.parts.has(key) && !(key in fresh)) return null;
      parts.set(key, this.parts.get(key) ?? unpack(fresh[key]));
    }
    this.parts = parts;
    return unpack(scene, (key) => parts.get(key));
  }
}
