export { addRectified, normalise, normaliseBackward, rectifyBackward, scan, scanBackward } from "./layers";
export { multiplyAdd, multiplyIntegers } from "./matrix";
export { sumRows } from "./rows";
export {
  adam,
  add,
  addScaled,
  addScaledBytes,
  copy,
  dot,
  maximum,
  maximumBackward,
  multiply,
  quantise,
  zero,
} from "./vector";
