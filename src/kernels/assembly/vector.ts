// Loops over `n` float32 values; `n` is a multiple of 4.

function sumLanes(v: v128): f32 {
  return f32x4.extract_lane(v, 0) + f32x4.extract_lane(v, 1) + f32x4.extract_lane(v, 2) + f32x4.extract_lane(v, 3);
}

export function zero(y: usize, n: usize): void {
  for (let i: usize = 0; i < n << 2; i += 16) v128.store(y + i, f32x4.splat(0));
}

export function copy(y: usize, x: usize, n: usize): void {
  for (let i: usize = 0; i < n << 2; i += 16) v128.store(y + i, v128.load(x + i));
}

/** y = a + b */
export function add(y: usize, a: usize, b: usize, n: usize): void {
  for (let i: usize = 0; i < n << 2; i += 16) v128.store(y + i, f32x4.add(v128.load(a + i), v128.load(b + i)));
}

/** y += factor x */
export function addScaled(y: usize, x: usize, factor: f32, n: usize): void {
  const f = f32x4.splat(factor);
  for (let i: usize = 0; i < n << 2; i += 16)
    v128.store(y + i, f32x4.add(v128.load(y + i), f32x4.mul(f, v128.load(x + i))));
}

/** y += factor x, where x is int8. */
export function addScaledBytes(y: usize, x: usize, factor: f32, n: usize): void {
  const f = f32x4.splat(factor);
  for (let i: usize = 0; i < n; i += 4) {
    const values = f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(i16x8.extend_low_i8x16_s(v128.load32_zero(x + i))));
    v128.store(y + (i << 2), f32x4.add(v128.load(y + (i << 2)), f32x4.mul(f, values)));
  }
}

/** y *= x */
export function multiply(y: usize, x: usize, n: usize): void {
  for (let i: usize = 0; i < n << 2; i += 16) v128.store(y + i, f32x4.mul(v128.load(y + i), v128.load(x + i)));
}

export function dot(a: usize, b: usize, n: usize): f32 {
  let sum = f32x4.splat(0);
  for (let i: usize = 0; i < n << 2; i += 16) sum = f32x4.add(sum, f32x4.mul(v128.load(a + i), v128.load(b + i)));
  return sumLanes(sum);
}

/** y = max(y, x) */
export function maximum(y: usize, x: usize, n: usize): void {
  for (let i: usize = 0; i < n << 2; i += 16) v128.store(y + i, f32x4.pmax(v128.load(y + i), v128.load(x + i)));
}

/** dx += dy where x is the maximum y. */
export function maximumBackward(dx: usize, x: usize, dy: usize, y: usize, n: usize): void {
  for (let i: usize = 0; i < n << 2; i += 16) {
    const won = f32x4.eq(v128.load(x + i), v128.load(y + i));
    v128.store(dx + i, f32x4.add(v128.load(dx + i), v128.and(won, v128.load(dy + i))));
  }
}

/** One step of Adam (Kingma and Ba 2015, Algorithm 1) with decoupled decay. Clears the gradient. */
export function adam(w: usize, gradient: usize, mean: usize, square: usize, n: usize, rate: f32, shrink: f32): void {
  for (let i: usize = 0; i < n << 2; i += 16) {
    const g = v128.load(gradient + i);
    // The tiny terms keep idle weights' moments out of the slow denormal range.
    const m = f32x4.add(
      f32x4.mul(v128.load(mean + i), f32x4.splat(0.9)),
      f32x4.mul(f32x4.add(g, f32x4.splat(1e-20)), f32x4.splat(0.1)),
    );
    const v = f32x4.add(
      f32x4.mul(v128.load(square + i), f32x4.splat(0.99)),
      f32x4.mul(f32x4.add(f32x4.mul(g, g), f32x4.splat(1e-10)), f32x4.splat(0.01)),
    );
    const step = f32x4.div(f32x4.mul(m, f32x4.splat(rate)), f32x4.sqrt(v));
    v128.store(w + i, f32x4.sub(f32x4.mul(v128.load(w + i), f32x4.splat(shrink)), step));
    v128.store(mean + i, m);
    v128.store(square + i, v);
    v128.store(gradient + i, f32x4.splat(0));
  }
}

/** Rounds `scale` x to int16, saturating; `n` is a multiple of 8. */
export function quantise(y: usize, x: usize, scale: f32, n: usize): void {
  // Adding 1.5 * 2^23 leaves the rounded integer in the low bits of the float.
  const magic = f32x4.splat(12582912);
  const s = f32x4.splat(scale);
  for (let i: usize = 0; i < n << 2; i += 32) {
    const low = i32x4.sub(f32x4.add(f32x4.mul(v128.load(x + i), s), magic), magic);
    const high = i32x4.sub(f32x4.add(f32x4.mul(v128.load(x + i, 16), s), magic), magic);
    v128.store(y + (i >> 1), i16x8.narrow_i32x4_s(low, high));
  }
}
