import { BEGIN, type Candidate, candidatesOf, INSIDE, OUTSIDE } from "../learn/bio.ts";
import { BIO_LABELS, Lattice } from "../learn/lattice.ts";
import { Dense } from "../learn/neural/dense.ts";
import { MAX_ROWS } from "../learn/neural/network.ts";
import { type Architecture, type Reading, SentenceEncoder, unpackNetwork } from "../syntax/sentence-encoder.ts";
import { LinkScorer } from "./link-scorer.ts";
import type { Triggers } from "./triggers.ts";

/**
 * Opinions and statements have one form, a frame: an anchor (expression, cue), its subject (target, content) and a
 * holder. One kind of network finds both.
 */
export const ANCHOR = 0;
export const SUBJECT = 1;
export const HOLDER = 2;
export const ROLES = 3;

export interface FrameSettings {
  /** The least score of a frame that is reported. */
  threshold: number;
  /** Whether a subject may stand without an anchor. */
  loneSubjects: boolean;
  /** Whether every likely anchor makes one frame, as a cue does, however unsure its subject. */
  anchorsDecide?: boolean;
  /** The share of frames without a holder in training. "No holder" never scores higher. */
  unheld?: number;
  /** Slope and offset that turn a score's log-odds into those of being right (Platt 1999). */
  calibration: [number, number];
  /** If present, they choose the sentences to read. */
  triggers?: Triggers;
  /** If present, judges whole sentences; see `subjectivity.ts`. */
  judge?: number[];
  /** Whether a sentence with an opinion is opinionated whatever the judge says. */
  judgeOnlyAdds?: boolean;
}

export const DEFAULT_SETTINGS: FrameSettings = { threshold: 0.25, loneSubjects: false, calibration: [1, 0] };

/** The tag scores of a unit: BIO for each role, padded to a multiple of 8. */
const TAG_SCORES = 16;
const TRANSITIONS = (BIO_LABELS + 1) * BIO_LABELS;
const FORBIDDEN = -30;
/** A role's chain is skipped when no unit comes this close to being in a span. */
const HOPELESS = -4;

/** An encoder, a CRF for each role, and scorers that link anchors to subjects and to holders. */
export class FrameNetwork {
  settings: FrameSettings;
  readonly sentences: SentenceEncoder;
  readonly subjectLinks: LinkScorer;
  readonly holderLinks: LinkScorer;
  private readonly toTags: Dense;
  /** [units][TAG_SCORES]; `learnRole` turns a role's columns into their gradient in `dTags`. */
  private readonly tags: Float32Array;
  private readonly dTags: Float32Array;
  /** [ROLES][TRANSITIONS] */
  private readonly transitions: number;
  private readonly lattices = Array.from({ length: ROLES }, () => new Lattice(MAX_ROWS));
  private latticesAt = -1;
  private length = 0;

  constructor(reading: Reading, model: Buffer | Architecture) {
    const stored = Buffer.isBuffer(model) ? unpackNetwork<FrameSettings>(model) : undefined;
    const { width, layers, rows, ...settings } = stored?.settings ?? {
      ...DEFAULT_SETTINGS,
      ...(model as Architecture),
    };
    this.settings = settings;
    this.sentences = new SentenceEncoder(reading, { width, layers, rows }, stored);
    const { network, encoder } = this.sentences;
    this.toTags = new Dense(network, width, TAG_SCORES, MAX_ROWS, width, 0.3);
    this.transitions = network.allocateWeights(ROLES * TRANSITIONS, 0);
    this.subjectLinks = new LinkScorer(network, encoder);
    this.holderLinks = new LinkScorer(network, encoder);
    const size = (MAX_ROWS + 1) * TAG_SCORES;
    [this.tags, this.dTags] = [0, 0].map(() => network.heap.floats(network.heap.allocateFloats(size), size));
  }

  pack(): Buffer {
    return this.sentences.pack(this.settings);
  }

  /** Scores the tags of the sentence just encoded. */
  scoreTags(length: number): void {
    const { network, encoder } = this.sentences;
    this.length = length;
    this.toTags.forward(this.tags.byteOffset, encoder.output, length);
    if (network.training) this.dTags.fill(0, 0, length * TAG_SCORES);
    if (this.latticesAt === network.version) return;
    this.latticesAt = network.version;
    for (const [role, lattice] of this.lattices.entries()) {
      const scores = network.heap.floats(this.transitions + 4 * role * TRANSITIONS, TRANSITIONS).slice();
      scores[OUTSIDE * BIO_LABELS + INSIDE] = scores[BIO_LABELS * BIO_LABELS + INSIDE] = FORBIDDEN;
      lattice.setTransitions(scores);
    }
  }

  /** A role's spans that have at least the given chance, likeliest first. */
  candidates(role: number, least: number): Candidate[] {
    if (this.fillLattice(role) < HOPELESS) return [];
    this.lattices[role].forwardBackward(this.length);
    return candidatesOf(this.lattices[role], this.length, least);
  }

  /** Learns a role's gold path; returns the loss and what the model would have proposed. */
  learnRole(role: number, path: Uint8Array, least: number): [loss: number, candidates: Candidate[]] {
    const { network } = this.sentences;
    const lattice = this.lattices[role];
    this.fillLattice(role);
    const loss = lattice.learn(
      path,
      network.heap.floats(network.gradientOf(this.transitions) + 4 * role * TRANSITIONS, TRANSITIONS),
    );
    for (let t = 0; t < this.length; t++) {
      for (let y = 0; y < BIO_LABELS; y++) {
        const error = lattice.scores[t * BIO_LABELS + y];
        this.dTags[t * TAG_SCORES + role * BIO_LABELS + y] = Math.abs(error) < 1e-12 ? 0 : error;
      }
    }
    return [loss, candidatesOf(lattice, this.length, least)];
  }

  backwardTags(): void {
    const { output, dOutput } = this.sentences.encoder;
    this.toTags.backward(dOutput, output, this.dTags.byteOffset, this.length);
  }

  /** Returns the best lead of a span label over "outside". */
  private fillLattice(role: number): number {
    const { tags } = this;
    const scores = this.lattices[role].scores;
    let lead = -Infinity;
    for (let t = 0, at = role * BIO_LABELS; t < this.length; t++, at += TAG_SCORES) {
      for (let y = 0; y < BIO_LABELS; y++) scores[t * BIO_LABELS + y] = tags[at + y];
      lead = Math.max(lead, Math.max(tags[at + BEGIN], tags[at + INSIDE]) - tags[at + OUTSIDE]);
    }
    return lead;
  }
}
