"""The fitted model: boosted trees over a pair's features. `training/matching.py` writes its file."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Self

from b2c_miner.catalog.matching.features import pair_features
from b2c_miner.catalog.matching.lexicon import Lexicon, cues
from b2c_miner.catalog.matching.profile import Profile

HOPELESS = -6.0
"""Most candidates are far from a match, and the remaining trees would not bring them back."""

Tree = Any
"""A leaf's score, or [feature, threshold, the tree for values up to it, the tree for those above]."""


@dataclass(frozen=True, slots=True)
class Model:
    features: Sequence[str]
    trees: Sequence[Tree]
    bias: float
    lexicon: Lexicon

    @classmethod
    def from_json(cls, document: dict[str, Any]) -> Self:
        tables = {name: dict(zip(*columns, strict=True)) for name, columns in document["lexicon"].items()}
        numbers: dict[float, float] = {}
        trees = [_packed(tree, numbers) for tree in document["trees"]]
        return cls(document["features"], trees, document["bias"], Lexicon(**tables))

    def probability(self, left: Profile, right: Profile) -> float:
        features = pair_features(left, right, self.lexicon.rarity) | self.lexicon.evidence(*cues(left, right))
        return self.predict([float(features[name]) for name in self.features])

    def predict(self, row: Sequence[float]) -> float:
        score = self.bias
        for node in self.trees:
            while type(node) is tuple:
                feature, threshold, low, high = node
                node = low if row[feature] <= threshold else high
            score += node
            if score < HOPELESS:
                break
        return 1 / (1 + math.exp(-score))


def _packed(tree: Tree, numbers: dict[float, float]) -> Tree:
    """As tuples that share their numbers. Walking the trees mostly waits for memory, so smaller is faster."""
    if not isinstance(tree, list):
        return numbers.setdefault(tree, float(tree))
    feature, *rest = tree
    return (feature, *(_packed(part, numbers) for part in rest))


@cache
def shipped_model() -> Model:
    return Model.from_json(json.loads((files("b2c_miner") / "data" / "catalog" / "matching.json").read_bytes()))
