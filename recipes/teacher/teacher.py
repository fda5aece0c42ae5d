"""Fine-tunes a pretrained encoder to find opinions, then labels sentences with it.

python teacher.py train ENCODER EXAMPLES.jsonl WEIGHTS.pt
python teacher.py label ENCODER SENTENCES.jsonl WEIGHTS.pt OUT.jsonl

Both stages resume where they stopped. Spans are [start, end) in code points.
The encoder is shared; the heads are told which corpus's conventions to follow,
so one pass over a sentence gives its opinions under every convention.
"""

import json
import math
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

Json = dict[str, Any]
Span = tuple[int, int]

CONVENTIONS = ["doxa", "aste", "dmaste", "acos", "zhijiang", "diaasq"]
ROLES = ["target", "expression", "holder"]
POLARITIES = ["positive", "negative", "neutral"]
MAX_WIDTH = 10
CANDIDATES = [7, 7, 3]
HIDDEN = 256
FROZEN_LAYERS = 3
BATCH_TOKENS = 400


@dataclass
class Encoded:
    record: Json
    ids: list[int]
    offsets: list[Span]
    starts_word: list[bool]

    def pieces(self, span: list[int] | None) -> Span | None:
        """The first and last piece of a span."""
        inside = [i for i, (a, b) in enumerate(self.offsets) if span and a < span[1] and b > span[0] and b > a]
        return (max(inside[0], inside[-1] - MAX_WIDTH + 1), inside[-1]) if inside else None


class Teacher(nn.Module):
    """Scores all spans for each role, then pairs of the best (Xu, Chia and Bing 2021)."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(name)
        width = self.encoder.config.hidden_size
        self.edges = nn.Sequential(nn.Dropout(0.1), nn.Linear(width, 2 * HIDDEN))
        self.widths = nn.Parameter(torch.zeros(MAX_WIDTH, HIDDEN))
        self.conventions = nn.Parameter(torch.zeros(len(CONVENTIONS), 2, HIDDEN))
        self.roles = nn.Linear(HIDDEN, len(ROLES))
        self.members = nn.ModuleList(nn.Linear(HIDDEN, HIDDEN) for _ in ROLES)
        self.unnamed = nn.Parameter(torch.zeros(HIDDEN))
        self.distances = nn.Parameter(torch.zeros(24, HIDDEN))
        self.product = nn.Linear(HIDDEN, HIDDEN)
        self.links = nn.Linear(HIDDEN, 5)

    def spans(self, batch: list[Encoded]) -> list[Tensor]:
        """For each sentence, [pieces, MAX_WIDTH, HIDDEN]: the span by its first piece and width."""
        ids = nn.utils.rnn.pad_sequence([torch.tensor(s.ids) for s in batch], True, self.encoder.config.pad_token_id)
        with torch.autocast("cpu", torch.bfloat16):
            states = self.encoder(ids, attention_mask=ids != self.encoder.config.pad_token_id).last_hidden_state
            first, last = self.edges(states).float().chunk(2, -1)
        lasts = functional.pad(last, (0, 0, 0, MAX_WIDTH - 1)).unfold(1, MAX_WIDTH, 1).transpose(2, 3)
        spans = first[:, :, None] + lasts + self.widths
        return [one[: len(s.ids)] for one, s in zip(spans.unbind(), batch, strict=True)]

    def role_scores(self, sentence: Encoded, spans: Tensor, conventions: list[int]) -> Tensor:
        """[conventions, pieces, MAX_WIDTH, roles]; spans that cut a word are ruled out."""
        starts = torch.tensor(sentence.starts_word + [False] * MAX_WIDTH)
        whole = starts[: len(spans), None] & starts[1:].unfold(0, MAX_WIDTH, 1)
        whole[0] = False
        scores: Tensor = self.roles(torch.relu(spans + self.conventions[conventions, 0][:, None, None])) - 4
        return scores.masked_fill(~whole[..., None], -30.0)

    def link_scores(self, spans: Tensor, chosen: list[list[Span]], role: int, conventions: list[int]) -> Tensor:
        """[conventions, expressions, 1 + arguments, 5]: no link, three polarities, holder. Argument 0 is unnamed."""
        own, other = torch.tensor(chosen[1]), torch.tensor(chosen[role])
        expression = self.members[1](torch.relu(spans[own[:, 0], own[:, 1] - own[:, 0]]))[:, None]
        argument = self.members[role](torch.relu(spans[other[:, 0], other[:, 1] - other[:, 0]]))
        argument = torch.cat([self.unnamed[None], argument])[None]
        after, before = other[None, :, 0] - own[:, None, 1], own[:, None, 0] - other[None, :, 1]
        gap = (2 * torch.maximum(after, before).clamp(min=0).add(0.5).log2()).ceil().clamp(-1, 9).long() + 2
        distance = functional.pad(gap + 12 * (after > 0), (1, 0))
        hidden = expression + argument + self.product(expression * argument) + self.distances[distance]
        scores: Tensor = self.links(torch.relu(hidden + self.conventions[conventions, 1][:, None, None]))
        return scores


def best_spans(scores: Tensor) -> list[list[Span]]:
    """For each role, the highest spans of [pieces, MAX_WIDTH, roles]."""
    tops = [scores[..., role].flatten().topk(k).indices.tolist() for role, k in enumerate(CANDIDATES)]
    return [[(i // MAX_WIDTH, i // MAX_WIDTH + i % MAX_WIDTH) for i in top] for top in tops]


def loss_of(model: Teacher, sentence: Encoded, spans: Tensor) -> Tensor:
    name = sentence.record["convention"]
    convention = [CONVENTIONS.index(name)]
    opinions = [([sentence.pieces(o.get(role)) for role in ROLES], o["polarity"]) for o in sentence.record["opinions"]]
    scores = model.role_scores(sentence, spans, convention)[0]
    wanted = torch.zeros_like(scores)
    chosen = best_spans(scores.detach())
    for members, _ in opinions:
        for role, span in enumerate(members):
            if span:
                wanted[span[0], span[1] - span[0], role] = 1
                chosen[role] += [] if span in chosen[role] else [span]
    roles = 3 if name == "doxa" else 2
    loss = functional.binary_cross_entropy_with_logits(scores[..., :roles], wanted[..., :roles], reduction="sum")
    for role in (0, 2)[: roles - 1]:
        links = model.link_scores(spans, chosen, role, convention)[0]
        classes = torch.zeros(links.shape[:2], dtype=torch.long)
        if name == "aste":
            classes[:, 0] = -100  # ASTE does not label opinions without a target.
        for members, polarity in opinions:
            argument = members[role]
            if members[1]:
                column = 1 + chosen[role].index(argument) if argument else 0
                classes[chosen[1].index(members[1]), column] = 4 if role == 2 else 1 + POLARITIES.index(polarity)
        loss = loss + functional.cross_entropy(links.flatten(0, 1), classes.flatten(), reduction="sum")
    return loss


def encode(name: str, path: str) -> list[Encoded]:
    records = [json.loads(line) for line in Path(path).read_text(encoding="utf-8").split("\n") if line]
    pieces = AutoTokenizer.from_pretrained(name)([r["text"] for r in records], truncation=True, max_length=256)
    return [
        Encoded(record, e.ids, e.offsets, [i == 0 or word != e.word_ids[i - 1] for i, word in enumerate(e.word_ids)])
        for record, e in zip(records, pieces.encodings, strict=True)
    ]


def batches(sentences: list[Encoded], pool: int, tokens: int) -> Iterator[list[Encoded]]:
    """Sentences of like length, drawn from `pool` neighbours at a time so that the file's order mostly holds."""
    for start in range(0, len(sentences), pool):
        groups: list[list[Encoded]] = [[]]
        for sentence in sorted(sentences[start : start + pool], key=lambda s: len(s.ids)):
            if groups[-1] and (len(groups[-1]) + 1) * len(sentence.ids) > tokens:
                groups.append([])
            groups[-1].append(sentence)
        random.shuffle(groups)
        yield from groups


def train(name: str, examples: str, weights: str) -> None:
    model = Teacher(name)
    for frozen in (model.encoder.embeddings, model.encoder.encoder.layer[:FROZEN_LAYERS]):
        frozen.requires_grad_(False)
    for module in model.encoder.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0.0  # It costs a third of the time on a CPU, and there are few epochs.
    heads = [p for key, p in model.named_parameters() if not key.startswith("encoder.")]
    groups = [{"params": [p for p in model.encoder.parameters() if p.requires_grad]}, {"params": heads}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    steps = list(batches(encode(name, examples), 400, BATCH_TOKENS))
    done = 0
    if Path(weights).exists():
        saved = torch.load(weights)
        model.load_state_dict(saved["model"])
        done = saved["steps"]
    model.train()
    for step, batch in enumerate(steps[done:], done + 1):
        for group, peak in zip(optimiser.param_groups, (6e-5, 1.5e-3), strict=True):
            group["lr"] = peak * min((step - done) / 80, 1 - (step - 1) / len(steps))
        loss = torch.stack([loss_of(model, s, spans) for s, spans in zip(batch, model.spans(batch), strict=True)]).sum()
        torch.autograd.backward(loss / 16)
        nn.utils.clip_grad_norm_(model.parameters(), 10.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        if step % 20 == 0:
            print(f"step {step} of {len(steps)}: loss {loss.item() / len(batch):.2f}", flush=True)
        if step % 400 == 0 or step == len(steps):
            torch.save({"model": model.state_dict(), "steps": step}, weights)


def candidates(model: Teacher, sentence: Encoded, spans: Tensor) -> list[Json]:
    """Each plausible opinion, with the chance of each polarity under each convention asked for."""
    names = sentence.record["conventions"]
    conventions = [CONVENTIONS.index(name) for name in names]
    scores = model.role_scores(sentence, spans, conventions).amax(0)
    if scores[..., 1].max() < math.log(0.05):
        return []
    chosen = best_spans(scores)
    chances = model.link_scores(spans, chosen, 0, conventions).softmax(-1)[..., 1:4]
    holders = model.link_scores(spans, chosen, 2, [0])[0, ..., 4].argmax(-1).tolist()
    offsets = sentence.offsets
    found = [[None] + [[offsets[a][0], offsets[min(b, len(offsets) - 1)][1]] for a, b in role] for role in chosen]
    return [
        {
            "target": found[0][target],
            "expression": found[1][1 + expression],
            "holder": found[2][holders[expression]],
            "chances": dict(zip(names, (100 * chances[:, expression, target]).int().tolist(), strict=True)),
        }
        for expression, target in (chances.sum(-1).amax(0) > 0.1).nonzero().tolist()
    ]


def label(name: str, sentences: str, weights: str, out: str) -> None:
    model = Teacher(name)
    model.load_state_dict(torch.load(weights)["model"])
    model.eval().encoder.bfloat16()
    Path(out).touch()
    done = {json.loads(line)["id"] for line in Path(out).read_text(encoding="utf-8").split("\n") if line}
    waiting = [s for s in encode(name, sentences) if s.record["id"] not in done]
    with torch.inference_mode(), open(out, "a", encoding="utf-8") as lines:
        for batch in batches(waiting, 2000, 1024):
            for sentence, spans in zip(batch, model.spans(batch), strict=True):
                lines.write(json.dumps({**sentence.record, "candidates": candidates(model, sentence, spans)}) + "\n")
                lines.flush()


if __name__ == "__main__":
    random.seed(1)
    torch.manual_seed(1)
    if sys.argv[1] == "train":
        train(*sys.argv[2:])
    else:
        label(*sys.argv[2:])
