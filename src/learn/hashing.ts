/** Folds one more integer into a feature's hash. Trained models depend on these exact values. */
export function mix(hash: number, value: number): number {
  const h = Math.imul(hash ^ Math.imul(value, 0xcc9e2d51), 0x85ebca6b);
  return ((h ^ (h >>> 15)) + 0x1b873593) | 0;
}

export function hashString(text: string): number {
  let hash = text.length;
  for (let i = 0; i < text.length; i++) hash = mix(hash, text.charCodeAt(i));
  return hash;
}
