import { FORBIDDEN, MEMBER, PINNED, RARE } from "./cells.ts";
import { FERTILITIES, SentenceAligner } from "./sentence-aligner.ts";

/** Distances beyond this share one distortion parameter. */
const REACH = 12;
/** Offsets from -REACH to REACH, then NULL. */
const DISTORTIONS = 2 * REACH + 2;
/** Expected counts are rounded to this many parts, as sums of whole numbers do not depend on their order. */
const FIXED_POINT = 2 ** 20;
/** No parameter falls to 0, so that every sentence keeps an alignment. */
const FLOOR = 1e-12;
const RARE_WEIGHT = 1e-9;
const PINNED_NULL = 1e-6;

/**
 * Parameters, and expected counts, as one array:
 *
 *     [pairs][2]              t(target | word) and t(word | target)
 *     [terms]                 t(term | NULL)
 *     [2][DISTORTIONS]        d(offset), for each of the two directions
 *     [terms][FERTILITIES]    n(fertility | term)
 */
export interface Layout {
  pairs: number;
  terms: number;
  targetCount: number;
}

function sections({ pairs, terms }: Layout): { nulls: number; distortions: number; fertilities: number; size: number } {
  const distortions = 2 * pairs + terms;
  const fertilities = distortions + 2 * DISTORTIONS;
  return { nulls: 2 * pairs, distortions, fertilities, size: fertilities + terms * FERTILITIES };
}

export interface AlignmentModel extends Layout {
  /** 1, 2 or 3 */
  ibm: number;
  parameters: Float32Array;
}

export function uniformModel(layout: Layout): AlignmentModel {
  return { ...layout, ibm: 1, parameters: new Float32Array(sections(layout).size).fill(1 / DISTORTIONS) };
}

export function newCounts(layout: Layout): Float64Array {
  return new Float64Array(sections(layout).size);
}

const aligner = new SentenceAligner();
/** [m][l + 1]: which t and which d made each weight; -1 for a t that is not learned. */
const translationAt = new Int32Array(aligner.weights.length);
const distortionAt = new Int32Array(aligner.weights.length);

/**
 * Loads each sentence into `aligner` twice, first with its targets choosing among its opinion words and then the
 * reverse, and calls `visit` with where the choosers' and the partners' members start.
 * `rows` gives the corpus's row for each of the shard's own pairs.
 */
function forEachDirection(cells: Int32Array, rows: Int32Array, model: AlignmentModel, visit: (choosers: number, partners: number) => void): void {
  const { parameters, ibm } = model;
  const { nulls, distortions, fertilities } = sections(model);
  const { weights, n } = aligner;
  for (let at = 0; at < cells.length; ) {
    const targets = cells[at];
    const words = cells[at + 1];
    const grid = at + 2 + MEMBER * (targets + words);
    for (let direction = 0; direction < 2; direction++) {
      const m = direction === 0 ? targets : words;
      const l = targets + words - m;
      const choosers = at + 2 + direction * MEMBER * targets;
      const partners = at + 2 + (1 - direction) * MEMBER * targets;
      const d = distortions + direction * DISTORTIONS;
      for (let j = 0, w = 0; j < m; j++) {
        const position = cells[choosers + j * MEMBER + 1];
        for (let i = 0; i < l; i++, w++) {
          const local = cells[grid + (direction === 0 ? j * words + i : i * words + j)];
          const cell = local === FORBIDDEN ? local : rows[local];
          const offset = (position & (PINNED - 1)) - (cells[partners + i * MEMBER + 1] & (PINNED - 1));
          translationAt[w] = cell < 0 ? -1 : 2 * cell + direction;
          distortionAt[w] = d + REACH + (offset < -REACH ? -REACH : offset > REACH ? REACH : offset);
          weights[w] = cell === FORBIDDEN ? 0 : (cell === RARE ? RARE_WEIGHT : parameters[2 * cell + direction]) * parameters[distortionAt[w]];
        }
        translationAt[w] = nulls + cells[choosers + j * MEMBER];
        distortionAt[w] = d + DISTORTIONS - 1;
        weights[w] = parameters[translationAt[w]] * parameters[distortionAt[w]] * (position >= PINNED ? PINNED_NULL : 1);
        w++;
      }
      for (let i = 0; ibm === 3 && i < l; i++) {
        for (let f = 0; f < FERTILITIES; f++) n[i * FERTILITIES + f] = parameters[fertilities + cells[partners + i * MEMBER] * FERTILITIES + f];
      }
      aligner.m = m;
      aligner.l = l;
      visit(choosers, partners);
    }
    at = grid + targets * words;
  }
}

/** The E step over one shard. Adds to `counts`, and gives `onLikelihood` each sum over alignments of IBM 1 and 2. */
export function expect(cells: Int32Array, rows: Int32Array, model: AlignmentModel, counts: Float64Array, onLikelihood?: (likelihood: number) => void): void {
  const { fertilities } = sections(model);
  const { posteriors, fertilityPosteriors } = aligner;
  forEachDirection(cells, rows, model, (_, partners) => {
    if (model.ibm === 3) {
      aligner.inferWithFertility();
      for (let i = 0; i < aligner.l; i++) {
        const row = fertilities + cells[partners + i * MEMBER] * FERTILITIES;
        for (let f = 0; f < FERTILITIES; f++) counts[row + f] += (FIXED_POINT * fertilityPosteriors[i * FERTILITIES + f] + 0.5) | 0;
      }
    } else {
      const likelihood = aligner.inferIndependent();
      onLikelihood?.(likelihood);
    }
    for (let w = 0, end = aligner.m * (aligner.l + 1); w < end; w++) {
      const count = (FIXED_POINT * posteriors[w] + 0.5) | 0;
      if (translationAt[w] >= 0) counts[translationAt[w]] += count;
      counts[distortionAt[w]] += count;
    }
  });
}

/** The M step: each table that the model has is made a distribution again. `pairKeys` is [pairs][2]. */
export function maximise(model: AlignmentModel, counts: Float64Array, pairKeys: Int32Array): AlignmentModel {
  const { nulls, distortions, fertilities, size } = sections(model);
  const parameters = model.parameters.slice();
  const normalise = (from: number, to: number, prior = 0): void => {
    let total = 0;
    for (let i = from; i < to; i++) total += counts[i] + prior;
    for (let i = from; i < to; i++) parameters[i] = Math.max(FLOOR, (counts[i] + prior) / (total || 1));
  };
  // Entry i of the pair section is conditioned on the pair's other term, `pairKeys[i ^ 1]`.
  const totals = new Float64Array(model.terms);
  for (let i = 0; i < nulls; i++) totals[pairKeys[i ^ 1]] += counts[i];
  for (let i = 0; i < nulls; i++) parameters[i] = Math.max(FLOOR, counts[i] / (totals[pairKeys[i ^ 1]] || 1));
  normalise(nulls, nulls + model.targetCount);
  normalise(nulls + model.targetCount, distortions);
  if (model.ibm >= 2) for (const from of [distortions, distortions + DISTORTIONS]) normalise(from, from + DISTORTIONS);
  if (model.ibm === 3) for (let from = fertilities; from < size; from += FERTILITIES) normalise(from, from + FERTILITIES, 0.5 * FIXED_POINT);
  return { ...model, parameters };
}

/** Calls `link` once for each pair of items that the best alignment of either direction joins. */
export function forEachAlignedPair(cells: Int32Array, rows: Int32Array, model: AlignmentModel, link: (target: number, word: number, row: number, directions: number) => void): void {
  const forward = new Int32Array(aligner.alignment.length);
  forEachDirection(cells, rows, model, (choosers, partners) => {
    const { alignment, m, l } = aligner;
    if (model.ibm === 3) aligner.climb();
    else aligner.alignIndependent();
    if (choosers < partners) {
      for (let j = 0; j < m; j++) forward[j] = alignment[j];
      return;
    }
    for (let target = 0; target < l; target++) {
      for (let word = 0; word < m; word++) {
        const directions = Number(forward[target] === word) + Number(alignment[word] === target);
        if (directions > 0) link(cells[partners + target * MEMBER + 2], cells[choosers + word * MEMBER + 2], rows[cells[choosers + m * MEMBER + target * m + word]], directions);
      }
    }
  });
}
