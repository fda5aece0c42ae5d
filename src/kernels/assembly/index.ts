export { addRectified, normalise, normaliseBackward, rectifyBackward, scan, scanBackward } from "./layers";
export { multiplyAdd, multiplyIntegers } from "./matrix";
export { sumRows } from "./rows";
export { adam, add, addScaled, copy, dot, maximum, maximumBackward, multiply, quantise, zero } from "./vector";
