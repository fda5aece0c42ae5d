/** The averaged perceptron (Collins 2002) over hashed feature rows. */
export class Perceptron {
  /** [rows][labels] */
  private readonly weights: Float32Array;
  /** [rows][labels]: each update times its step, from which the average follows (Daumé 2006, Figure 2.3). */
  private readonly timed: Float64Array;
  private readonly scores: Float32Array;
  private step = 1;

  constructor(
    rows: number,
    private readonly labels: number,
  ) {
    this.weights = new Float32Array(rows * labels);
    this.timed = new Float64Array(rows * labels);
    this.scores = new Float32Array(labels);
  }

  /** Returns the best label, after learning from it unless `gold` wins by `margin`. */
  learn(rows: number[], gold: number, margin: number): number {
    const { weights, scores, labels } = this;
    scores.fill(0);
    for (const row of rows) for (let label = 0; label < labels; label++) scores[label] += weights[row * labels + label];
    let rival = gold === 0 ? 1 : 0;
    for (let label = 0; label < labels; label++) if (label !== gold && scores[label] > scores[rival]) rival = label;
    if (scores[gold] - scores[rival] <= margin) {
      for (const row of rows) {
        weights[row * labels + gold]++;
        weights[row * labels + rival]--;
        this.timed[row * labels + gold] += this.step;
        this.timed[row * labels + rival] -= this.step;
      }
    }
    this.step++;
    return scores[gold] > scores[rival] ? gold : rival;
  }

  averaged(): Float32Array {
    return this.weights.map((weight, i) => weight - this.timed[i] / this.step);
  }
}
