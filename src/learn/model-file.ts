import { InputError } from "../errors.ts";

const ARRAY_TYPES = { Int8Array, Uint8Array, Int32Array, Float32Array };
type StoredArray = Int8Array | Uint8Array | Int32Array | Float32Array;

export interface ModelFile<Settings, Arrays> {
  settings: Settings;
  arrays: Arrays;
}

function padded(bytes: Uint8Array, fill: number): Buffer {
  return Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);
}

/** The header's length (uint32), a JSON header, then little-endian arrays, each padded to four bytes. */
export function packModel<Settings>(settings: Settings, arrays: Record<string, StoredArray>): Buffer {
  const layout = Object.entries(arrays).map(([name, array]) => [name, array[Symbol.toStringTag], array.length]);
  const header = padded(Buffer.from(JSON.stringify({ settings, layout })), 32);
  const bodies = Object.values(arrays).map((a) => padded(new Uint8Array(a.buffer, a.byteOffset, a.byteLength), 0));
  return Buffer.concat([new Uint8Array(Uint32Array.of(header.length).buffer), header, ...bodies]);
}

/** The arrays are views of `bytes`. */
export function unpackModel<Settings, Arrays>(bytes: Buffer, name = "A model file"): ModelFile<Settings, Arrays> {
  try {
    let offset = 4 + bytes.readUInt32LE(0);
    const { settings, layout } = JSON.parse(bytes.toString("utf8", 4, offset));
    const arrays: Record<string, StoredArray> = {};
    for (const [key, type, length] of layout as [string, keyof typeof ARRAY_TYPES, number][]) {
      arrays[key] = new ARRAY_TYPES[type](bytes.buffer as ArrayBuffer, bytes.byteOffset + offset, length);
      offset += (arrays[key].byteLength + 3) & ~3;
    }
    if (offset !== bytes.length) throw new RangeError("its length is not what its header says");
    return { settings, arrays: arrays as Arrays };
  } catch (error) {
    throw new InputError(`${name} is damaged: ${(error as Error).message}. Restore the model or train it again.`);
  }
}

/** Rounds to int8, with `limit` as 127. Multiply by `limit / 127` to get the values back. */
export function toBytes(values: Float32Array, limit: number): Int8Array {
  const bytes = new Int8Array(values.length);
  for (let i = 0; i < values.length; i++)
    bytes[i] = Math.max(-127, Math.min(127, Math.round((127 * values[i]) / limit)));
  return bytes;
}

export function largestMagnitude(values: Float32Array): number {
  let largest = 1e-9;
  for (let i = 0; i < values.length; i++) largest = Math.max(largest, Math.abs(values[i]));
  return largest;
}
