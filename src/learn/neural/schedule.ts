import type { Network } from "./network.ts";

export interface Schedule {
  epochs: number;
  /** Examples between two steps of the optimiser. */
  batch: number;
  /** Adam's peak learning rate. */
  rate: number;
  dropout: number;
  onEpoch?: (epoch: number, meanLoss: number) => void;
}

/** Shuffled passes over the examples. `learn` gets the share of the peak rate, which rises briefly and falls to 0. */
export function train<Example>(
  network: Network,
  examples: Example[],
  schedule: Schedule,
  learn: (example: Example, pace: number) => number,
): void {
  const total = schedule.epochs * examples.length;
  const order = [...examples];
  let seen = 0;
  for (let epoch = 1; epoch <= schedule.epochs; epoch++) {
    network.startTraining(schedule.dropout);
    let loss = 0;
    for (const example of network.random.shuffle(order)) {
      const pace = Math.min((30 * (seen + 1)) / total, 1 - seen / total);
      loss += learn(example, pace);
      if (++seen % schedule.batch === 0 || seen === total) network.step(schedule.rate * pace);
    }
    network.training = false;
    schedule.onEpoch?.(epoch, loss / examples.length);
  }
}
