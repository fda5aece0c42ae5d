// Activations and their gradients, on float32 arrays of shape [rows][width].
import { dot } from "./vector";

/** y += max(0, x) over n values. */
export function addRectified(y: usize, x: usize, n: usize): void {
  for (let i: usize = 0; i < n << 2; i += 16) {
    v128.store(y + i, f32x4.add(v128.load(y + i), f32x4.pmax(f32x4.splat(0), v128.load(x + i))));
  }
}

/** dx = dy where x > 0, else 0. */
export function rectifyBackward(dx: usize, x: usize, dy: usize, n: usize): void {
  for (let i: usize = 0; i < n << 2; i += 16) {
    v128.store(dx + i, v128.and(f32x4.gt(v128.load(x + i), f32x4.splat(0)), v128.load(dy + i)));
  }
}

/** y = x / rms(x) by row (Zhang and Sennrich 2019, Eq. 4, without gain). factors[rows] gets 1 / rms. */
export function normalise(y: usize, x: usize, factors: usize, rows: usize, width: usize): void {
  const bytes = width << 2;
  for (let r: usize = 0; r < rows; r++, x += bytes, y += bytes) {
    const factor = <f32>1 / sqrt<f32>(dot(x, x, width) / <f32>width + <f32>1e-5);
    store<f32>(factors + (r << 2), factor);
    const f = f32x4.splat(factor);
    for (let i: usize = 0; i < bytes; i += 16) v128.store(y + i, f32x4.mul(v128.load(x + i), f));
  }
}

/** dx += (dy - y mean(y dy)) / rms. */
export function normaliseBackward(dx: usize, y: usize, dy: usize, factors: usize, rows: usize, width: usize): void {
  const bytes = width << 2;
  for (let r: usize = 0; r < rows; r++, dx += bytes, y += bytes, dy += bytes) {
    const mean = f32x4.splat(dot(y, dy, width) / <f32>width);
    const f = v128.load32_splat(factors + (r << 2));
    for (let i: usize = 0; i < bytes; i += 16) {
      const centred = f32x4.sub(v128.load(dy + i), f32x4.mul(mean, v128.load(y + i)));
      v128.store(dx + i, f32x4.add(v128.load(dx + i), f32x4.mul(f, centred)));
    }
  }
}

/** 1 / (1 + |g|). The gate (1 + g s) / 2 is then a sigmoid without an exponential, of slope s² / 2. */
function softness(g: v128): v128 {
  return f32x4.div(f32x4.splat(1), f32x4.add(f32x4.splat(1), f32x4.abs(g)));
}

function gate(g: v128, s: v128): v128 {
  return f32x4.add(f32x4.splat(0.5), f32x4.mul(f32x4.splat(0.5), f32x4.mul(g, s)));
}

/** `back` leads to the state before; 0 for none. */
function scanStep(h: usize, z: usize, bytes: usize, back: usize): void {
  const before = back === 0 ? f32x4.splat(0) : v128.load(h + back);
  const g = v128.load(z + bytes);
  v128.store(h, f32x4.add(before, f32x4.mul(gate(g, softness(g)), f32x4.sub(v128.load(z), before))));
}

/**
 * h[t] = h[t'] + gate(g[t]) (z[t] - h[t']), where t' is the row before for the first half of the columns and the row
 * after for the second (f-pooling: Bradbury et al. 2017, Eq. 3). zg is [rows][2][width]; h is [rows][width].
 */
export function scan(h: usize, zg: usize, rows: usize, width: usize): void {
  const bytes = width << 2;
  const half = bytes >> 1;
  for (let r: usize = 0; r < rows; r++) {
    const ahead = r * bytes;
    const behind = (rows - 1 - r) * bytes;
    // Columns are the inner loop, so that no step waits for the one before.
    for (let i: usize = 0; i < half; i += 16) {
      scanStep(h + ahead + i, zg + (ahead << 1) + i, bytes, r > 0 ? 0 - bytes : 0);
      scanStep(h + behind + half + i, zg + (behind << 1) + half + i, bytes, r > 0 ? bytes : 0);
    }
  }
}

export function scanBackward(dzg: usize, zg: usize, h: usize, dh: usize, rows: usize, width: usize): void {
  const bytes = width << 2;
  for (let i: usize = 0; i < bytes; i += 16) {
    const forward = i << 1 < bytes;
    let carried = f32x4.splat(0);
    for (let r = rows; r > 0; r--) {
      const at = (forward ? r - 1 : rows - r) * bytes;
      const before = r === 1 ? f32x4.splat(0) : v128.load(h + (forward ? at - bytes : at + bytes) + i);
      const g = v128.load(zg + (at << 1) + bytes + i);
      const s = softness(g);
      const total = f32x4.add(carried, v128.load(dh + at + i));
      const dz = f32x4.mul(total, gate(g, s));
      const slope = f32x4.mul(f32x4.splat(0.5), f32x4.mul(s, s));
      v128.store(dzg + (at << 1) + i, dz);
      v128.store(
        dzg + (at << 1) + bytes + i,
        f32x4.mul(f32x4.mul(total, slope), f32x4.sub(v128.load(zg + (at << 1) + i), before)),
      );
      carried = f32x4.sub(total, dz);
    }
  }
}
