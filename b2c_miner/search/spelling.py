"""Correcting a word that no product has, to the nearest one that some product does."""

from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from b2c_miner.catalog.text import fold
from b2c_miner.catalog.vocabulary import Kind, Vocabulary
from b2c_miner.search.names import Names

SHORTEST = 4
LONG_ENOUGH_FOR_TWO_SLIPS = 8
MOST_RIVALS = 20

_IS_INDEXED = """
    SELECT EXISTS (SELECT FROM search.lexicon WHERE word = %(word)s)
        OR search.count_matches(search.phrase(%(word)s)) > 0
"""
_COMPLETIONS = "SELECT word FROM search.lexicon WHERE word ^@ %(word)s ORDER BY length(word) LIMIT %(most)s"
_NEIGHBOURS = """
    SELECT word FROM search.lexicon
    WHERE (left(word, 1) = left(%(word)s, 1) OR right(word, 2) = right(%(word)s, 2))
      AND length(word) BETWEEN length(%(word)s) - %(slips)s AND length(%(word)s) + %(slips)s
"""
_COMMONEST = """
    SELECT word FROM unnest(%(words)s) AS word
    ORDER BY search.count_matches(search.phrase(word)) DESC, length(word), word LIMIT 1
"""


def is_known(text: str, names: Names) -> bool:
    return fold(text) in _vocabulary_words(names.vocabulary) or is_indexed(text, names)


def is_indexed(text: str, names: Names) -> bool:
    return bool(names.reader.value(_IS_INDEXED, {"word": fold(text)}))


def correction(text: str, names: Names) -> str | None:
    """A word with a digit is left alone: one character is all that tells two models apart."""
    word = fold(text)
    if len(word) < SHORTEST or not word.isalpha() or is_known(word, names) or names.categories_called(word):
        return None
    slips = 2 if len(word) >= LONG_ENOUGH_FOR_TWO_SLIPS else 1
    parameters = {"word": word, "slips": slips, "most": MOST_RIVALS}
    known = {*names.reader.column(_NEIGHBOURS, parameters), *_vocabulary_words(names.vocabulary)}
    known.update(fold(node.name) for node in names.categories.values())
    near = process.extract(word, sorted(known), scorer=OSA.distance, score_cutoff=slips, limit=MOST_RIVALS)
    rivals = names.reader.column(_COMPLETIONS, parameters) or [each for each, slips, _ in near if slips == near[0][1]]
    return str(names.reader.value(_COMMONEST, {"words": rivals})) if rivals else None


@lru_cache(maxsize=4)
def _vocabulary_words(vocabulary: Vocabulary) -> frozenset[str]:
    terms = (synonym.term for synonym in vocabulary.synonyms if synonym.kind != Kind.FIELD)
    return frozenset(word for term in terms for word in fold(term).split())
