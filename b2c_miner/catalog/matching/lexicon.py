"""What training taught about single words: how rare each is, and what it means when two titles share it or do not."""

import math
from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_lowercase, digits
from zlib import crc32

from b2c_miner.catalog.matching.profile import Profile

UNSEEN_RARITY = 9.0

_SHAPES = str.maketrans(dict.fromkeys(digits, "9") | dict.fromkeys(ascii_lowercase, "a"))


@lru_cache(maxsize=16384)
def word_id(word: str) -> int:
    return crc32(word.encode(errors="replace"))


def cues(left: Profile, right: Profile) -> tuple[list[int], list[int]]:
    """The words that both titles have, and those that one title has and the other record lacks altogether."""
    ours, theirs = left.words | left.atoms, right.words | right.atoms
    missing = (ours - right.all_words) | (theirs - left.all_words)
    return _with_shapes(ours & theirs), _with_shapes(missing)


def _with_shapes(words: Set[str]) -> list[int]:
    """A code that training never saw still has a shape that it did: "ab1234c" is like "xy9876z"."""
    shapes = {"=" + word.translate(_SHAPES) for word in words if not word.isalpha()}
    return [word_id(word) for word in (*words, *shapes)]


@dataclass(frozen=True, slots=True)
class Lexicon:
    rarities: Mapping[int, float]
    """Inverse document frequencies."""
    shared: Mapping[int, float]
    missing: Mapping[int, float]

    def rarity(self, word: str) -> float:
        return self.rarities.get(word_id(word), UNSEEN_RARITY)

    def evidence(self, shared_words: list[int], missing_words: list[int]) -> dict[str, float]:
        shared = [self.shared.get(word, 0.0) for word in shared_words]
        missing = [self.missing.get(word, 0.0) for word in missing_words]
        return {
            "words_total": math.fsum(shared + missing),
            "words_shared": math.fsum(shared),
            "words_missing": math.fsum(missing),
            "words_best_shared": max(shared, default=0.0),
            "words_worst_missing": min(missing, default=0.0),
            "words_against": math.fsum(weight for weight in missing if weight < 0),
        }
