// Matrix products. Strides count elements; `n` is a multiple of 8.
// Blocks of 4 rows by 8 columns keep all eight sums in x64's sixteen vector registers.

function addTo(at: usize, low: v128, high: v128): void {
  v128.store(at, f32x4.add(v128.load(at), low));
  v128.store(at, f32x4.add(v128.load(at, 16), high), 16);
}

/** c[m][n] += a[m][k] b[k][n], float32. a[i][p] is at i aRow + p aColumn, so `a` may be a transpose. */
export function multiplyAdd(
  a: usize,
  aRow: usize,
  aColumn: usize,
  b: usize,
  c: usize,
  cRow: usize,
  m: usize,
  k: usize,
  n: usize,
): void {
  const row = aRow << 2;
  const step = aColumn << 2;
  const width = n << 2;
  const stride = cRow << 2;
  let i: usize = 0;
  for (; i + 4 <= m; i += 4) {
    for (let j: usize = 0; j < width; j += 32) {
      let s0 = f32x4.splat(0);
      let s1 = s0;
      let s2 = s0;
      let s3 = s0;
      let s4 = s0;
      let s5 = s0;
      let s6 = s0;
      let s7 = s0;
      let x = a + i * row;
      for (let w = b + j, end = w + k * width; w < end; w += width, x += step) {
        const low = v128.load(w);
        const high = v128.load(w, 16);
        let v = v128.load32_splat(x);
        s0 = f32x4.add(s0, f32x4.mul(v, low));
        s1 = f32x4.add(s1, f32x4.mul(v, high));
        v = v128.load32_splat(x + row);
        s2 = f32x4.add(s2, f32x4.mul(v, low));
        s3 = f32x4.add(s3, f32x4.mul(v, high));
        v = v128.load32_splat(x + 2 * row);
        s4 = f32x4.add(s4, f32x4.mul(v, low));
        s5 = f32x4.add(s5, f32x4.mul(v, high));
        v = v128.load32_splat(x + 3 * row);
        s6 = f32x4.add(s6, f32x4.mul(v, low));
        s7 = f32x4.add(s7, f32x4.mul(v, high));
      }
      const out = c + i * stride + j;
      addTo(out, s0, s1);
      addTo(out + stride, s2, s3);
      addTo(out + 2 * stride, s4, s5);
      addTo(out + 3 * stride, s6, s7);
    }
  }
  for (; i < m; i++) {
    for (let j: usize = 0; j < width; j += 32) {
      let s0 = f32x4.splat(0);
      let s1 = s0;
      let x = a + i * row;
      for (let w = b + j, end = w + k * width; w < end; w += width, x += step) {
        const v = v128.load32_splat(x);
        s0 = f32x4.add(s0, f32x4.mul(v, v128.load(w)));
        s1 = f32x4.add(s1, f32x4.mul(v, v128.load(w, 16)));
      }
      addTo(c + i * stride + j, s0, s1);
    }
  }
}

function storeScaled(at: usize, low: v128, high: v128, scale: v128, bias: usize): void {
  v128.store(at, f32x4.add(f32x4.mul(f32x4.convert_i32x4_s(low), scale), v128.load(bias)));
  v128.store(at, f32x4.add(f32x4.mul(f32x4.convert_i32x4_s(high), scale), v128.load(bias, 16)), 16);
}

/** c[m][n] = scale a[m][k] b[k][n] + bias[n], with int16 a and b. b is packed as [n / 8][k / 2][8][2]. */
export function multiplyIntegers(
  a: usize,
  aRow: usize,
  b: usize,
  scale: f32,
  bias: usize,
  c: usize,
  m: usize,
  k: usize,
  n: usize,
): void {
  const row = aRow << 1;
  const width = n << 2;
  const panel = k << 4;
  let i: usize = 0;
  // A last block of three rows is cheaper done as four; callers leave a spare row.
  for (; i + 3 <= m; i += 4) {
    let w = b;
    for (let j: usize = 0; j < width; j += 32) {
      let s0 = i32x4.splat(0);
      let s1 = s0;
      let s2 = s0;
      let s3 = s0;
      let s4 = s0;
      let s5 = s0;
      let s6 = s0;
      let s7 = s0;
      let x = a + i * row;
      const end = w + panel;
      do {
        const low = v128.load(w);
        const high = v128.load(w, 16);
        let v = v128.load32_splat(x);
        s0 = i32x4.add(s0, i32x4.dot_i16x8_s(v, low));
        s1 = i32x4.add(s1, i32x4.dot_i16x8_s(v, high));
        v = v128.load32_splat(x + row);
        s2 = i32x4.add(s2, i32x4.dot_i16x8_s(v, low));
        s3 = i32x4.add(s3, i32x4.dot_i16x8_s(v, high));
        v = v128.load32_splat(x + 2 * row);
        s4 = i32x4.add(s4, i32x4.dot_i16x8_s(v, low));
        s5 = i32x4.add(s5, i32x4.dot_i16x8_s(v, high));
        v = v128.load32_splat(x + 3 * row);
        s6 = i32x4.add(s6, i32x4.dot_i16x8_s(v, low));
        s7 = i32x4.add(s7, i32x4.dot_i16x8_s(v, high));
        w += 32;
        x += 4;
      } while (w < end);
      const out = c + i * width + j;
      const scales = f32x4.splat(scale);
      storeScaled(out, s0, s1, scales, bias + j);
      storeScaled(out + width, s2, s3, scales, bias + j);
      storeScaled(out + 2 * width, s4, s5, scales, bias + j);
      storeScaled(out + 3 * width, s6, s7, scales, bias + j);
    }
  }
  for (; i < m; i++) {
    let w = b;
    for (let j: usize = 0; j < width; j += 32) {
      let s0 = i32x4.splat(0);
      let s1 = s0;
      let s2 = s0;
      let s3 = s0;
      for (let x = a + i * row, end = w + panel; w < end; w += 64, x += 8) {
        const first = v128.load32_splat(x);
        const second = v128.load32_splat(x, 4);
        s0 = i32x4.add(s0, i32x4.dot_i16x8_s(first, v128.load(w)));
        s1 = i32x4.add(s1, i32x4.dot_i16x8_s(first, v128.load(w, 16)));
        s2 = i32x4.add(s2, i32x4.dot_i16x8_s(second, v128.load(w, 32)));
        s3 = i32x4.add(s3, i32x4.dot_i16x8_s(second, v128.load(w, 48)));
      }
      storeScaled(c + i * width + j, i32x4.add(s0, s2), i32x4.add(s1, s3), f32x4.splat(scale), bias + j);
    }
  }
}
