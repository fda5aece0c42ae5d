import { MEMBER, PINNED, RARE } from "./cells.ts";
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

function gather(parameters: Float32Array, rows: Int32Array): Float32Array {
  const translations = new Float32Array(2 * rows.length + 2);
  for (let i = 0; i < 2 * rows.length; i++)
    translations[i + 2] = rows[i >> 1] === RARE ? RARE_WEIGHT : parameters[2 * rows[i >> 1] + (i & 1)];
  return translations;
}

/**
 * Walks a shard's cells, loading each sentence into `aligner` twice: first with its targets choosing among its opinion
 * words, then the reverse. The shard's own t values are gathered first, as the corpus's table outgrows the cache.
 */
class Walk {
  readonly aligner = ALIGNER;
  /** [shard's pairs + 1][2]; the first row is for forbidden cells. */
  readonly translations: Float32Array;
  /** [m][l + 1]: which of `translations`, and which of the 2 DISTORTIONS, made each weight. */
  readonly translationAt = TRANSLATION_AT;
  readonly distortionAt = DISTORTION_AT;
  direction = 1;
  /** Where the members and cells of the sentence at hand start. */
  choosers = 0;
  partners = 0;
  grid = 0;
  private next = 0;
  private readonly distortions: Float64Array;
  private readonly nulls: Float32Array;
  private readonly fertilities: Float32Array | undefined;

  /** `rows` gives the corpus's row for each of the shard's own pairs. */
  constructor(
    private readonly cells: Int32Array,
    rows: Int32Array,
    model: AlignmentModel,
  ) {
    const { parameters } = model;
    const { nulls, distortions, fertilities } = sections(model);
    this.translations = gather(parameters, rows);
    this.distortions = Float64Array.from(parameters.subarray(distortions, fertilities));
    this.nulls = parameters.subarray(nulls);
    this.fertilities = model.ibm === 3 ? parameters.subarray(fertilities) : undefined;
  }

  /** False at the end. */
  step(): boolean {
    const { cells, aligner, translations, distortions, translationAt, distortionAt, fertilities } = this;
    const { weights, n } = aligner;
    const at = this.next;
    if (at >= cells.length) return false;
    const direction = 1 - this.direction;
    const targets = cells[at];
    const words = cells[at + 1];
    const grid = at + 2 + MEMBER * (targets + words);
    const m = direction === 0 ? targets : words;
    const l = targets + words - m;
    const choosers = at + 2 + direction * MEMBER * targets;
    const partners = at + 2 + (1 - direction) * MEMBER * targets;
    const rowStep = direction === 0 ? words : 1;
    const columnStep = direction === 0 ? 1 : words;
    const centre = direction * DISTORTIONS + REACH;
    const nullDistortion = distortions[centre + REACH + 1];
    for (let j = 0, w = 0; j < m; j++) {
      const position = cells[choosers + j * MEMBER + 1];
      for (let i = 0; i < l; i++, w++) {
        const translation = 2 * cells[grid + j * rowStep + i * columnStep] + 2 + direction;
        const distortion = centre + CLIPPED[(position - cells[partners + i * MEMBER + 1]) & 255];
        translationAt[w] = translation;
        distortionAt[w] = distortion;
        weights[w] = translations[translation] * distortions[distortion];
      }
      weights[w++] = this.nulls[cells[choosers + j * MEMBER]] * nullDistortion * (position >= PINNED ? PINNED_NULL : 1);
    }
    for (let i = 0; fertilities && i < l; i++) {
      for (let f = 0; f < FERTILITIES; f++)
        n[i * FERTILITIES + f] = fertilities[cells[partners + i * MEMBER] * FERTILITIES + f];
    }
    aligner.m = m;
    aligner.l = l;
    this.direction = direction;
    this.choosers = choosers;
    this.partners = partners;
    this.grid = grid;
    if (direction === 1) this.next = grid + targets * words;
    return true;
  }
}

const ALIGNER = new SentenceAligner();
const TRANSLATION_AT = new Int32Array(ALIGNER.weights.length);
const DISTORTION_AT = new Int32Array(ALIGNER.weights.length);
/** An offset, given by its low byte, cut to REACH. A table has no branch to mispredict. */
const CLIPPED = Int8Array.from({ length: 256 }, (_, byte) => Math.max(-REACH, Math.min(REACH, (byte << 24) >> 24)));

function fixed(chance: number): number {
  return (FIXED_POINT * chance + 0.5) | 0;
}

/** The E step over one shard. Adds to `counts`, and gives `onLikelihood` each sum over alignments of IBM 1 and 2. */
export function expect(
  cells: Int32Array,
  rows: Int32Array,
  model: AlignmentModel,
  counts: Float64Array,
  onLikelihood?: (likelihood: number) => void,
): void {
  const walk = new Walk(cells, rows, model);
  const pairCounts = new Float64Array(walk.translations.length);
  const { nulls, distortions, fertilities } = sections(model);
  const tables = {
    pairs: pairCounts,
    nulls: counts.subarray(nulls),
    distortions: counts.subarray(distortions),
    fertilities: model.ibm === 3 ? counts.subarray(fertilities) : undefined,
  };
  while (walk.step()) {
    if (tables.fertilities) walk.aligner.inferWithFertility();
    else {
      const likelihood = walk.aligner.inferIndependent();
      onLikelihood?.(likelihood);
    }
    addPosteriors(walk, cells, tables);
  }
  scatter(pairCounts, rows, counts);
}

/** Adds a shard's own pair counts to the corpus's rows. */
function scatter(pairCounts: Float64Array, rows: Int32Array, counts: Float64Array): void {
  for (let i = 0; i < 2 * rows.length; i++)
    if (rows[i >> 1] !== RARE) counts[2 * rows[i >> 1] + (i & 1)] += pairCounts[i + 2];
}

interface CountTables {
  pairs: Float64Array;
  nulls: Float64Array;
  distortions: Float64Array;
  fertilities: Float64Array | undefined;
}

function addPosteriors(walk: Walk, cells: Int32Array, { pairs, nulls, distortions, fertilities }: CountTables): void {
  const { aligner, translationAt, distortionAt } = walk;
  const { posteriors, fertilityPosteriors, m, l } = aligner;
  for (let i = 0; fertilities && i < l; i++) {
    const row = cells[walk.partners + i * MEMBER] * FERTILITIES;
    for (let f = 0; f < FERTILITIES; f++) fertilities[row + f] += fixed(fertilityPosteriors[i * FERTILITIES + f]);
  }
  let unaligned = 0;
  for (let j = 0, w = 0; j < m; j++, w++) {
    for (let i = 0; i < l; i++, w++) {
      const count = fixed(posteriors[w]);
      pairs[translationAt[w]] += count;
      distortions[distortionAt[w]] += count;
    }
    nulls[cells[walk.choosers + j * MEMBER]] += fixed(posteriors[w]);
    unaligned += fixed(posteriors[w]);
  }
  distortions[(walk.direction + 1) * DISTORTIONS - 1] += unaligned;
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
  if (model.ibm === 3)
    for (let from = fertilities; from < size; from += FERTILITIES)
      normalise(from, from + FERTILITIES, 0.5 * FIXED_POINT);
  return { ...model, parameters };
}

/** Calls `link` once for each pair of items that the best alignment of either direction joins. */
export function forEachAlignedPair(
  cells: Int32Array,
  rows: Int32Array,
  model: AlignmentModel,
  link: (target: number, word: number, row: number, directions: number) => void,
): void {
  const walk = new Walk(cells, rows, model);
  const { aligner } = walk;
  const { alignment } = aligner;
  const forward = new Int32Array(alignment.length);
  while (walk.step()) {
    const { m, l } = aligner;
    if (model.ibm === 3) aligner.climb();
    else aligner.alignIndependent();
    if (walk.direction === 0) for (let j = 0; j < m; j++) forward[j] = alignment[j];
    for (let target = 0; walk.direction === 1 && target < l; target++) {
      for (let word = 0; word < m; word++) {
        const directions = Number(forward[target] === word) + Number(alignment[word] === target);
        if (directions > 0)
          link(
            cells[walk.partners + target * MEMBER + 2],
            cells[walk.choosers + word * MEMBER + 2],
            rows[cells[walk.grid + target * m + word]],
            directions,
          );
      }
    }
  }
}
