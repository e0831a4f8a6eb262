// Reads the bytes that gcncore/visual/encoding.py writes.

const TYPES = {
  int8: Int8Array, uint8: Uint8Array, int16: Int16Array,
  int32: Int32Array, uint32: Uint32Array, float32: Float32Array,
};

export function decode(bytes) {
  const { buffer } = new Uint8Array(bytes); // a copy, because the bytes arrive unaligned
  const length = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  const revive = (value) => {
    if (value === null || typeof value !== "object") return value;
    if (value.array) return new TYPES[value.array](buffer, 4 + length + value.offset, value.length);
    for (const key of Object.keys(value)) value[key] = revive(value[key]);
    return value.nonzero ? withZeros(value) : value;
  };
  return revive(JSON.parse(header));
}

function withZeros({ length, nonzero, rest }) {
  const whole = new rest.constructor(length);
  for (let at = 0, next = 0; at < length; at++) if (nonzero[at >> 3] & (128 >> (at & 7))) whole[at] = rest[next++];
  return whole;
}

/** The frames on either side of a moment, and how far it lies between them. */
export function around(time, frameCount) {
  const before = Math.min(Math.floor(time), frameCount - 1);
  const after = Math.min(before + 1, frameCount - 1);
  return [before, after, before === after ? 0 : time - before];
}

/** The nearest frame of an array that holds `size` entries a frame. */
export function frameOf(array, size, time) {
  const frame = size ? Math.min(Math.round(time), array.length / size - 1) : 0;
  return array.subarray(frame * size, (frame + 1) * size);
}
