import { Classifier, softmax } from "../learn/neural/classifier.ts";
import { Dense } from "../learn/neural/dense.ts";
import { type Schedule, train } from "../learn/neural/schedule.ts";
import { MAX_SENTENCE_TOKENS, type Tokens } from "../text/tokens.ts";
import {
  type Architecture,
  type Reading,
  SentenceEncoder,
  type SentenceInput,
  unpackNetwork,
} from "./sentence-encoder.ts";
import { LEFT, ParserState, RIGHT, SHIFT } from "./transitions.ts";

/** Universal Dependencies relations, without subtypes. */
export const RELATIONS = (
  "root nsubj obj iobj csubj ccomp xcomp obl vocative expl dislocated advcl advmod discourse aux cop mark nmod appos " +
  "nummod acl amod det clf case conj cc fixed flat compound list parataxis orphan goeswith reparandum punct dep"
).split(" ");

/** A dependency tree over the tokens of one sentence, counted from its first. The root's head is -1. */
export interface Parse {
  heads: Int32Array;
  /** Indexes into `RELATIONS`. */
  relations: Uint8Array;
}

export interface ParseExample extends Parse {
  input: SentenceInput;
  /** Each word's last unit, whose row stands for the word. */
  units: Int32Array;
}

/** Words that describe a state: three from the stack, the next one, and four outermost children. */
const SLOTS = 8;
const CHILD_SLOTS = 4;
const HIDDEN = 80;
/** SHIFT, then LEFT and RIGHT with each relation; padded to a multiple of 8. */
const ACTIONS = 1 + 2 * RELATIONS.length;
const CLASSES = (ACTIONS + 7) & ~7;
const MAX_STATES = 2 * MAX_SENTENCE_TOKENS;

function moveOf(action: number): number {
  return action === 0 ? SHIFT : action <= RELATIONS.length ? LEFT : RIGHT;
}

function relationOf(action: number): number {
  return (action - 1) % RELATIONS.length;
}

/**
 * A greedy, labelled, transition-based parser. Each word's share of the hidden layer is computed once for every slot
 * (Chen and Manning 2014, section 3.5), so a state costs a few row additions and the output layer.
 */
export class Parser {
  private readonly sentences: SentenceEncoder;
  private readonly toSlots: Dense;
  private readonly classifier: Classifier;
  /** [words][width], and [words][SLOTS][HIDDEN]; each with its gradient. */
  private readonly wordRows: number;
  private readonly dWordRows: number;
  private readonly slotRows: number;
  private readonly dSlotRows: number;
  /** Learned rows for an empty slot, [SLOTS][HIDDEN], and for a child's relation, [CHILD_SLOTS][RELATIONS][HIDDEN]. */
  private readonly emptyRows: number;
  private readonly relationRows: number;
  /** [states][SLOTS + CHILD_SLOTS]: the addresses of the rows summed for each state; 0 for none. */
  private readonly summed = new Int32Array(MAX_STATES * (SLOTS + CHILD_SLOTS));
  private readonly units = new Int32Array(MAX_SENTENCE_TOKENS);
  private readonly state = new ParserState();

  constructor(reading: Reading, model: Buffer | Architecture) {
    const stored = Buffer.isBuffer(model) ? unpackNetwork(model) : undefined;
    this.sentences = new SentenceEncoder(reading, stored?.settings ?? (model as Architecture), stored);
    const { network, encoder } = this.sentences;
    const rowsOf = (columns: number): number => network.heap.allocateFloats((MAX_SENTENCE_TOKENS + 1) * columns);
    this.toSlots = new Dense(network, encoder.width, SLOTS * HIDDEN, MAX_SENTENCE_TOKENS, encoder.width, 0.4);
    this.classifier = new Classifier(network, HIDDEN, CLASSES, MAX_STATES);
    this.emptyRows = network.allocateWeights(SLOTS * HIDDEN, 0.2);
    this.relationRows = network.allocateWeights(CHILD_SLOTS * RELATIONS.length * HIDDEN, 0.2);
    [this.wordRows, this.dWordRows] = [0, 0].map(() => rowsOf(encoder.width));
    [this.slotRows, this.dSlotRows] = [0, 0].map(() => rowsOf(SLOTS * HIDDEN));
  }

  /** Parses tagged tokens `from` up to `to`. The result is overwritten by the next call. */
  parse(tokens: Tokens, from: number, to: number): Parse {
    const { state, units } = this;
    this.sentences.read(tokens, from, to);
    for (let i = 0; i < to - from; i++) units[i] = this.sentences.firstUnit[i + 1] - 1;
    this.start(units, to - from);
    while (!state.isFinal) {
      const action = state.depth === 0 ? 0 : this.bestAction(this.score(0));
      state.apply(moveOf(action), relationOf(action));
    }
    return state;
  }

  /** A whole text's tokens, as one sentence, with its gold tree. */
  example(tokens: Tokens, gold: Parse): ParseExample {
    const input = this.sentences.keep(tokens, 0, tokens.count);
    return { ...gold, input, units: this.sentences.firstUnit.slice(1, tokens.count + 1).map((unit) => unit - 1) };
  }

  train(examples: ParseExample[], schedule: Schedule): Buffer {
    train(this.sentences.network, examples, schedule, (example, pace) => this.learn(example, pace));
    return this.sentences.pack({});
  }

  private start(units: Int32Array, length: number): void {
    const { network, encoder } = this.sentences;
    const bytes = 4 * encoder.width;
    for (let i = 0; i < length; i++)
      network.kernels.copy(this.wordRows + i * bytes, encoder.output + units[i] * bytes, encoder.width);
    this.toSlots.forward(this.slotRows, this.wordRows, length);
    this.state.start(length);
  }

  /** Scores the present state as the classifier's row n, and returns where its scores start. */
  private score(n: number): number {
    const { state, summed, classifier } = this;
    const kernels = this.sentences.network.kernels;
    const hidden = classifier.hidden + 4 * HIDDEN * n;
    const next = state.next < state.length ? state.next : -1;
    const first = n * (SLOTS + CHILD_SLOTS);
    for (let slot = 0; slot < SLOTS; slot++) {
      const parent = slot === 3 || slot === 7 ? next : state.top(slot < 3 ? slot : slot === 6 ? 1 : 0);
      const word =
        slot < 4 || parent < 0 ? parent : (slot === 4 || slot === 7 ? state.leftmost : state.rightmost)[parent];
      summed[first + slot] =
        (word < 0 ? this.emptyRows : this.slotRows + 4 * HIDDEN * SLOTS * word) + 4 * HIDDEN * slot;
      if (slot < 4) continue;
      summed[first + slot + 4] =
        word < 0 ? 0 : this.relationRows + 4 * HIDDEN * ((slot - 4) * RELATIONS.length + state.relations[word]);
    }
    kernels.add(hidden, summed[first], summed[first + 1], HIDDEN);
    for (let i = first + 2; i < first + SLOTS + CHILD_SLOTS; i++)
      if (summed[i]) kernels.add(hidden, hidden, summed[i], HIDDEN);
    classifier.forward(n, 1);
    return n * CLASSES;
  }

  private bestAction(at: number): number {
    const scores = this.classifier.scores;
    const first = this.state.allows(LEFT) ? 0 : 1 + RELATIONS.length;
    const last = this.state.allows(RIGHT) ? ACTIONS : 1 + RELATIONS.length;
    let best = first;
    for (let action = first + 1; action < last; action++) if (scores[at + action] > scores[at + best]) best = action;
    return best;
  }

  /** Follows its own choices, and raises the total chance of the actions that cost least (Goldberg and Nivre 2013). */
  private learn(example: ParseExample, pace: number): number {
    const { state } = this;
    const scores = this.classifier.scores;
    const random = this.sentences.network.random;
    this.sentences.forward(example.input);
    this.start(example.units, example.units.length);
    let loss = 0;
    let states = 0;
    while (!state.isFinal) {
      if (state.depth === 0) {
        state.apply(SHIFT, 0);
        continue;
      }
      const at = this.score(states++);
      const costs = [SHIFT, LEFT, RIGHT].map((move) =>
        state.allows(move) ? state.cost(move, example.heads) : Infinity,
      );
      const least = Math.min(...costs);
      const top = state.top(0);
      const isRight = (action: number): boolean => {
        const move = moveOf(action);
        const isGoldArc = move !== SHIFT && example.heads[top] === (move === LEFT ? state.next : state.top(1));
        return costs[move] === least && (!isGoldArc || relationOf(action) === example.relations[top]);
      };
      const chosen = this.bestAction(at);
      for (let action = 0; action < CLASSES; action++)
        if (action >= ACTIONS || costs[moveOf(action)] === Infinity) scores[at + action] = -1e9;
      softmax(scores, at, at + CLASSES);
      let right = 0;
      let best = -1;
      for (let action = 0; action < ACTIONS; action++) {
        if (!isRight(action)) continue;
        right += scores[at + action];
        if (best < 0 || scores[at + action] > scores[at + best]) best = action;
      }
      for (let action = 0; action < ACTIONS; action++) if (isRight(action)) scores[at + action] *= 1 - 1 / right;
      loss -= Math.log(right);
      const action = random.next() < 0.5 ? chosen : best;
      state.apply(moveOf(action), relationOf(action));
    }
    this.backward(example, states, pace);
    return loss;
  }

  private backward(example: ParseExample, states: number, pace: number): void {
    const { network, encoder } = this.sentences;
    const kernels = network.kernels;
    const length = example.units.length;
    this.classifier.backward(states);
    kernels.zero(this.dSlotRows, length * SLOTS * HIDDEN);
    for (let i = 0; i < states * (SLOTS + CHILD_SLOTS); i++) {
      const row = this.summed[i];
      const gradient = row >= this.slotRows ? row - this.slotRows + this.dSlotRows : network.gradientOf(row);
      if (row)
        kernels.addScaled(
          gradient,
          this.classifier.dHidden + 4 * HIDDEN * Math.floor(i / (SLOTS + CHILD_SLOTS)),
          1,
          HIDDEN,
        );
    }
    kernels.zero(this.dWordRows, length * encoder.width);
    this.toSlots.backward(this.dWordRows, this.wordRows, this.dSlotRows, length);
    const bytes = 4 * encoder.width;
    for (let i = 0; i < length; i++)
      kernels.copy(encoder.dOutput + example.units[i] * bytes, this.dWordRows + i * bytes, encoder.width);
    this.sentences.backward(example.input, pace);
  }
}
