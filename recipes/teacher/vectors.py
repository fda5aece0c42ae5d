"""Makes word vectors: a sentence encoder's embedding of each word alone, reduced by PCA.

python vectors.py ENCODER WORDS.jsonl WIDTH OUT.f32 [GLOVE.json]

With GloVe's vectors, both sources are joined before the reduction. OUT is float32, [words][WIDTH], of unit variance.
"""

import json
import sys
from pathlib import Path

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer


def embed(name: str, words: list[str]) -> Tensor:
    tokenizer, encoder = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).bfloat16()
    pieces: list[list[int]] = tokenizer(words)["input_ids"]
    vectors = torch.zeros(len(words), encoder.config.hidden_size)
    for length in {len(ids) for ids in pieces}:
        for rows in torch.split(torch.tensor([i for i, ids in enumerate(pieces) if len(ids) == length]), 256):
            vectors[rows] = encoder(torch.tensor([pieces[i] for i in rows])).last_hidden_state.mean(1).float()
    return vectors


def principal(vectors: Tensor, width: int) -> Tensor:
    """The first components, half whitened so that the weak ones still count, scaled to unit variance overall."""
    centred = torch.nn.functional.normalize(vectors - vectors.mean(0))
    left, values, _ = torch.linalg.svd(centred, full_matrices=False)
    reduced: Tensor = left[:, :width] * values[:width].sqrt()
    return reduced / reduced.std()


def main(name: str, words_path: str, width: str, out: str, glove_path: str = "") -> None:
    words = [json.loads(line) for line in Path(words_path).read_text(encoding="utf-8").split("\n") if line]
    vectors = embed(name, words)
    if glove_path:
        glove = json.loads(Path(glove_path).read_text(encoding="utf-8"))["vectors"]
        known = torch.tensor([word in glove for word in words])
        second = torch.zeros(len(words), 100)
        second[known] = principal(torch.tensor([glove[word][:100] for word in words if word in glove]), 100)
        vectors = torch.cat([principal(vectors, 100), second], 1)
    principal(vectors, int(width)).numpy().tofile(out)


if __name__ == "__main__":
    with torch.inference_mode():
        main(*sys.argv[1:])
