type Growable = Int32Array | Uint8Array | Uint16Array | Float32Array | Float64Array;

/** The array itself if it has `length` cells, else a copy with room to spare. */
export function grown<A extends Growable>(array: A, length: number): A {
  if (length <= array.length) return array;
  const larger = new (array.constructor as new (length: number) => A)(Math.max(length, 2 * array.length));
  larger.set(array);
  return larger;
}

/** An appendable list of 32-bit integers. */
export class IntList {
  values: Int32Array = new Int32Array(1024);
  length = 0;

  push(value: number): void {
    if (this.length === this.values.length) this.values = grown(this.values, this.length + 1);
    this.values[this.length++] = value;
  }

  toArray(): Int32Array {
    return this.values.slice(0, this.length);
  }
}

/** Text gathered as UTF-8. Unlike a list of strings, it leaves the garbage collector nothing to keep copying. */
export class Utf8List {
  private buffer = Buffer.allocUnsafeSlow(1 << 12);
  private length = 0;

  push(text: string): void {
    if (this.length + 3 * text.length > this.buffer.length)
      this.buffer = Buffer.concat([this.buffer], 2 * this.length + 4 * text.length);
    this.length += this.buffer.write(text, this.length);
  }

  /** Empties the list. The bytes are valid until the next `push`. */
  take(): Buffer {
    const bytes = this.buffer.subarray(0, this.length);
    this.length = 0;
    return bytes;
  }
}
