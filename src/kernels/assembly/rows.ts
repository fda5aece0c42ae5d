/**
 * Sums rows of 24 scores into out[24] (int16) and returns the index of the first largest.
 * `list` holds the addresses of `wide` int16 rows, then of `narrow` int8 rows.
 */
export function sumRows(out: usize, list: usize, wide: usize, narrow: usize): i32 {
  let a = i16x8.splat(0);
  let b = a;
  let c = a;
  for (const end = list + (wide << 2); list < end; list += 4) {
    const row = load<usize>(list);
    a = i16x8.add(a, v128.load(row));
    b = i16x8.add(b, v128.load(row, 16));
    c = i16x8.add(c, v128.load(row, 32));
  }
  for (const end = list + (narrow << 2); list < end; list += 4) {
    const row = load<usize>(list);
    a = i16x8.add(a, v128.load8x8_s(row));
    b = i16x8.add(b, v128.load8x8_s(row, 8));
    c = i16x8.add(c, v128.load8x8_s(row, 16));
  }
  v128.store(out, a);
  v128.store(out, b, 16);
  v128.store(out, c, 32);
  let top = i16x8.max_s(i16x8.max_s(a, b), c);
  top = i16x8.max_s(top, i32x4.shuffle(top, top, 2, 3, 0, 1));
  top = i16x8.max_s(top, i32x4.shuffle(top, top, 1, 0, 3, 2));
  top = i16x8.max_s(top, i16x8.shuffle(top, top, 1, 0, 3, 2, 5, 4, 7, 6));
  return ctz(
    i16x8.bitmask(i16x8.eq(a, top)) | (i16x8.bitmask(i16x8.eq(b, top)) << 8) | (i16x8.bitmask(i16x8.eq(c, top)) << 16),
  );
}
