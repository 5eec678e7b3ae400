"""The keys under which a product is indexed, and which of the products found under them deserve a comparison."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import combinations, pairwise

from b2c_miner.catalog.matching.profile import Profile
from b2c_miner.catalog.members import Member
from b2c_miner.catalog.text import plain, singular
from b2c_miner.record import PRODUCT

LONGEST_POSTING = 100
"""A key that more products share tells nothing, and is given up. This bounds the cost of a search."""
MOST_WORDS = 24
OPENING_WORDS = 6
"""Shops agree on the words that open a title, but not on their order."""
SHORTLIST = 40, 0.1
FINALISTS = 6, 0.2
"""How many products each stage keeps at most, and the least share of the best one's score."""
LEAST_LIKENESS = 0.1
"""The title of a product may be in another language than that of the offer which gave it the key."""
MANY_SITES = 0

Posting = dict[int, int]
"""Product -> the one site that gave it this key, or `MANY_SITES`."""

_CHUNK = re.compile(r"[^\W_]+(?:[-/.][^\W_]+)*")
_ATOM = re.compile(r"\d+|[^\W\d_]+")


def code_keys(offer: Member) -> set[str]:
    """Whatever shares one of these is always compared."""
    profile = offer.profile
    keys = {f"{name}:{code}" for name, code in profile.identifiers.items()}
    keys.add(f"listing:{offer.listing_id}:{profile.record.variant}")
    if profile.gtin:
        keys.add(f"gtin:{profile.gtin}")
    if profile.mpn and profile.brand:
        keys.add(f"mpn:{profile.brand}:{profile.mpn}")
    if profile.record.sku:
        keys.add(f"sku:{offer.site_id}:{profile.record.sku}:{profile.squashed}")
    return keys


def word_keys(profile: Profile) -> set[str]:
    if profile.record.record_class != PRODUCT:
        return set()
    # Some shops show the brand beside the title rather than in it.
    brand = "" if profile.brand in profile.squashed else profile.values["brand"]
    return title_keys(f"{brand} {profile.title}", profile.mpn)


def title_keys(title: str, mpn: str = "") -> set[str]:
    """Words, codes and pairs of words. In a large catalogue most words are common, but few pairs are."""
    chunks = [_ATOM.findall(chunk) for chunk in _CHUNK.findall(plain(title))[:MOST_WORDS]]
    atoms = [singular(atom) for chunk in chunks for atom in chunk][: 2 * MOST_WORDS]
    # Joined without a space, a pair also meets the code that another shop writes as one word.
    keys = {first + second for first, second in pairwise(atoms)}
    keys.update("".join(chunk) for chunk in chunks if len(chunk) > 2)
    keys.update(map(" ".join, combinations(sorted([*dict.fromkeys(atoms)][:OPENING_WORDS]), 2)))
    keys.update(atom for atom in atoms if len(atom) > 2)
    keys.update((mpn, " ".join(sorted(set(atoms)))))
    return keys - {""}


def sole_seller(offer: Member) -> int:
    """Its site, which will not list the product a second time, unless this is not the new one."""
    return offer.site_id if offer.condition == "new" else MANY_SITES


def shortlist(postings: Iterable[Mapping[int, int]], site_id: int) -> dict[int, float]:
    """The products with most rare keys in common. Those of this site alone are left out: a shop lists each once."""
    scores = defaultdict[int, float](float)
    for posting in filter(None, postings):
        weight = math.log(4 * LONGEST_POSTING / len(posting))
        for product_id, only_site in posting.items():
            if only_site != site_id or only_site == MANY_SITES:
                scores[product_id] += weight
    return _leaders(scores, *SHORTLIST)


def finalists(title: str, shortlisted: Mapping[int, float], titles: Mapping[int, str]) -> set[int]:
    """Those worth loading whole. Rare keys find the model, and the common words of a title its size and colour."""
    scores = {
        product_id: score * max(likeness(title, titles[product_id]), LEAST_LIKENESS)
        for product_id, score in shortlisted.items()
        if product_id in titles
    }
    return set(_leaders(scores, *FINALISTS))


def _leaders(scores: Mapping[int, float], most: int, least_share: float) -> dict[int, float]:
    best = heapq.nlargest(most, scores, key=scores.__getitem__)
    return {
        product_id: scores[product_id] for product_id in best if scores[product_id] >= least_share * scores[best[0]]
    }


def likeness(title: str, other: str) -> float:
    ours, theirs = _atoms(title), _atoms(other)
    shared = len(ours & theirs)
    return shared / (len(ours) + len(theirs) - shared or 1)


@lru_cache(maxsize=16384)
def _atoms(title: str) -> frozenset[str]:
    return frozenset(_ATOM.findall(plain(title)))
