import { readFileSync } from "node:fs";
import { packagePath } from "../paths.ts";

/** The SIMD loops of `assembly/`, where each is described. Arrays are passed as byte addresses. */
export interface Kernels {
  multiplyAdd(
    a: number,
    aRow: number,
    aColumn: number,
    b: number,
    c: number,
    cRow: number,
    m: number,
    k: number,
    n: number,
  ): void;
  multiplyIntegers(
    a: number,
    aRow: number,
    b: number,
    scale: number,
    bias: number,
    c: number,
    m: number,
    k: number,
    n: number,
  ): void;
  sumRows(out: number, list: number, wide: number, narrow: number): number;
  zero(y: number, n: number): void;
  copy(y: number, x: number, n: number): void;
  add(y: number, a: number, b: number, n: number): void;
  addScaled(y: number, x: number, factor: number, n: number): void;
  addScaledBytes(y: number, x: number, factor: number, n: number): void;
  multiply(y: number, x: number, n: number): void;
  dot(a: number, b: number, n: number): number;
  maximum(y: number, x: number, n: number): void;
  maximumBackward(dx: number, x: number, dy: number, y: number, n: number): void;
  adam(w: number, gradient: number, mean: number, square: number, n: number, rate: number, shrink: number): void;
  quantise(y: number, x: number, scale: number, n: number): void;
  addRectified(y: number, x: number, n: number): void;
  rectifyBackward(dx: number, x: number, dy: number, n: number): void;
  normalise(y: number, x: number, factors: number, rows: number, width: number): void;
  normaliseBackward(dx: number, y: number, dy: number, factors: number, rows: number, width: number): void;
  scan(h: number, zg: number, rows: number, width: number): void;
  scanBackward(dzg: number, zg: number, h: number, dh: number, rows: number, width: number): void;
}

let compiled: WebAssembly.Module | undefined;

/** Memory shared with the kernels. It never grows, so its views stay valid; untouched pages cost nothing. */
export class Heap {
  readonly kernels: Kernels;
  readonly i8: Int8Array;
  readonly i16: Int16Array;
  readonly i32: Int32Array;
  readonly f32: Float32Array;
  private used = 1024;

  constructor(megabytes: number) {
    compiled ??= new WebAssembly.Module(readFileSync(packagePath("dist/kernels.wasm")));
    const memory = new WebAssembly.Memory({ initial: 16 * megabytes, maximum: 16 * megabytes });
    this.kernels = { ...new WebAssembly.Instance(compiled, { env: { memory } }).exports } as unknown as Kernels;
    this.i8 = new Int8Array(memory.buffer);
    this.i16 = new Int16Array(memory.buffer);
    this.i32 = new Int32Array(memory.buffer);
    this.f32 = new Float32Array(memory.buffer);
  }

  /** The address of zeroed bytes, on a cache line's edge. */
  allocate(bytes: number): number {
    const address = this.used;
    this.used += (bytes + 63) & ~63;
    if (this.used > this.i8.length) throw new RangeError(`A heap of ${this.i8.length} bytes cannot hold ${this.used}`);
    return address;
  }

  allocateFloats(count: number): number {
    return this.allocate(4 * count);
  }

  floats(address: number, count: number): Float32Array {
    return this.f32.subarray(address / 4, address / 4 + count);
  }
}
