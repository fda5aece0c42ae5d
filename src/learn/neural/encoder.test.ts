import { expect, test } from "vitest";
import { sum } from "../../../test/helpers.ts";
import { Heap } from "../../kernels/heap.ts";
import { Dense } from "./dense.ts";
import { Encoder } from "./encoder.ts";
import { Network } from "./network.ts";

const noise = (network, length) => Float32Array.from({ length }, () => 2 * network.random.next() - 1);

test.each([1, 2, 3, 4, 7, 9])("float and integer products of %i rows agree with plain loops", (rows) => {
  const network = new Network();
  const [inputs, outputs] = [24, 16];
  const dense = new Dense(network, inputs, outputs, rows);
  const [x, y] = [0, 0].map(() => network.heap.allocateFloats(1000));
  const values = noise(network, rows * inputs);
  network.heap.f32.set(values, x / 4);
  const weights = network.denseWeights();
  weights.set(noise(network, weights.length));
  for (const [training, digits] of [
    [true, 4],
    [false, 1.6],
  ]) {
    network.training = training;
    dense.forward(y, x, rows);
    for (const [at, value] of network.heap.floats(y, rows * outputs).entries()) {
      const [r, j] = [Math.floor(at / outputs), at % outputs];
      expect(value).toBeCloseTo(
        weights[inputs * outputs + j] +
          sum(values.slice(r * inputs, (r + 1) * inputs).map((v, i) => v * weights[i * outputs + j])),
        digits,
      );
    }
  }
});

test("the encoder's gradients agree with finite differences", () => {
  const network = new Network();
  const [rows, width] = [5, 8];
  const encoder = new Encoder(network, width, "csc");
  network.startTraining(0);
  const [input, direction] = [0, 0].map(() => noise(network, rows * width));
  const view = (address) => network.heap.floats(address, rows * width);
  const loss = () => {
    view(encoder.input).set(input);
    encoder.forward(rows);
    return sum(view(encoder.output).map((value, i) => value * direction[i]));
  };
  loss();
  view(encoder.dOutput).set(direction);
  encoder.backward(rows);
  const weights = network.denseWeights();
  const gradients = [
    view(encoder.dInput).slice(),
    network.heap.floats(network.gradientOf(weights.byteOffset), weights.length),
  ];
  for (const [k, values] of [input, weights].entries()) {
    const errors = Array.from(values, (value, i) => {
      const [up, down] = [1e-3, -1e-3].map((step) => {
        values[i] = value + step;
        return loss();
      });
      values[i] = value;
      return Math.abs((up - down) / 2e-3 - gradients[k][i]);
    });
    expect(sum(errors) / sum(gradients[k].map(Math.abs))).toBeLessThan(0.01);
  }
});

test("sumRows adds wide and narrow rows and finds the first largest", () => {
  const heap = new Heap(1);
  const [wide, narrow, list, out] = [0, 0, 0, 0].map(() => heap.allocate(64));
  heap.i32.set([wide, narrow, narrow], list / 4);
  for (let winner = 0; winner < 23; winner++) {
    heap.i16.fill(-300, wide / 2, wide / 2 + 24);
    heap.i8.fill(-5, narrow, narrow + 24);
    heap.i8[narrow + winner] = heap.i8[narrow + 23] = 100;
    expect(heap.kernels.sumRows(out, list, 1, 2)).toBe(winner);
    expect(heap.i16[out / 2 + winner]).toBe(-100);
  }
});
