"""The numbers that describe a pair of records to the model. Each is the same whichever record comes first."""

import math
from collections.abc import Callable, Container, Iterable, Set
from functools import cache
from itertools import pairwise
from string import ascii_lowercase
from typing import TypeVar

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel, JaroWinkler, Prefix

from b2c_miner.catalog.matching.doubts import doubts
from b2c_miner.catalog.matching.profile import Profile, price_ratio
from b2c_miner.catalog.matching.variants import conflicts
from b2c_miner.catalog.values import agree

Features = dict[str, float]
Rarity = Callable[[str], float]

T = TypeVar("T")

UNKNOWN = -1.0


def pair_features(left: Profile, right: Profile, rarity: Rarity) -> Features:
    # A fixed order settles ties between equally good alignments.
    if (left.title, left.haystack) > (right.title, right.haystack):
        left, right = right, left
    rarity = cache(rarity)
    features = _wording(left, right, rarity) | _codes(left, right) | _facts(left, right)
    ours, theirs = _leftovers(left, right, rarity), _leftovers(right, left, rarity)
    for name in ours:
        features[f"{name}_low"], features[f"{name}_high"] = sorted((ours[name], theirs[name]))
    return features


def _wording(left: Profile, right: Profile, rarity: Rarity) -> Features:
    def weight(words: Iterable[str]) -> float:
        return math.fsum(map(rarity, words))

    ours, theirs = " ".join(left.sequence), " ".join(right.sequence)
    return {
        **_overlap("words", left.words, right.words, weight),
        **_overlap("atoms", left.atoms, right.atoms, weight),
        **_overlap("numbers", left.numbers, right.numbers, weight),
        **_overlap("trigrams", left.trigrams, right.trigrams, len),
        **_overlap("bigrams", set(pairwise(left.atom_sequence)), set(pairwise(right.atom_sequence)), len),
        **_overlap("descriptions", left.description_words, right.description_words, weight),
        **_overlap("names", left.name.atoms, right.name.atoms, weight),
        "name_similarity": Indel.normalized_similarity(left.name.squashed, right.name.squashed),
        "shared_rarest": max(map(rarity, left.words & right.words), default=0.0),
        "shared_weight": weight(left.atoms & right.atoms),
        "edit_similarity": Indel.normalized_similarity(left.squashed, right.squashed),
        "set_similarity": fuzz.token_set_ratio(ours, theirs),
        "common_opening": Prefix.similarity(left.squashed, right.squashed),
    }


def _overlap(name: str, ours: Set[T], theirs: Set[T], weight: Callable[[Set[T]], float]) -> Features:
    if not ours or not theirs:
        return {f"{name}_jaccard": UNKNOWN, f"{name}_contained": UNKNOWN}
    shared, left, right = weight(ours & theirs), weight(ours), weight(theirs)
    return {f"{name}_jaccard": shared / (left + right - shared), f"{name}_contained": shared / min(left, right)}


def _leftovers(one: Profile, other: Profile, rarity: Rarity) -> Features:
    """What one record says that the other does not, even misspelt or run together."""
    absent = [word for word in one.words - other.all_words if not _appears(word, other)]
    letters = [word for word in absent if word.isalpha()]
    numbers = one.numbers - other.all_words
    absent_weight = math.fsum(map(rarity, absent))
    opening = one.atom_sequence[:6]
    lost_codes = [code for code in one.codes if code not in other.haystack]
    return {
        "length": len(one.words),
        "description": len(one.description_words),
        "absent_weight": absent_weight,
        "absent_share": absent_weight / (math.fsum(map(rarity, one.words)) or 1),
        "absent_words": len(letters),
        "absent_rarest_word": max(map(rarity, letters), default=0.0),
        "absent_short_words": sum(len(word) <= 2 for word in letters),
        "absent_numbers": len(numbers),
        "absent_longest_number": max(map(len, numbers), default=0),
        "absent_bare_numbers": len(numbers & one.words),
        "absent_opening": sum(atom not in other.all_words for atom in opening),
        "first_absent": next((place for place, word in enumerate(one.sequence) if word in absent), 30),
        "absent_colours": len(one.colours - other.colours),
        "unmentioned_colours": sum(colour.lower() not in other.all_words for colour in one.colours),
        "ending_is_colour": _ending_is_colour(one, other),
        "codes": len(one.codes),
        "absent_codes": len(lost_codes),
        "absent_longest_code": max(map(len, lost_codes), default=0),
        "found_longest_code": max(map(len, one.codes.difference(lost_codes)), default=0),
        "code_found": fuzz.partial_ratio(max(sorted(one.codes), key=len), other.haystack[:200])
        if one.codes
        else UNKNOWN,
        "rare_word_found": max(
            (len(word) for word in one.words if rarity(word) > 7 and word in other.haystack), default=0
        ),
        "mpn_found": fuzz.partial_ratio(one.mpn, other.haystack[:200]) if one.mpn else UNKNOWN,
        "name_absent_weight": math.fsum(map(rarity, one.name.words.intersection(absent))),
        "numbers_found": _share(one.code_numbers, other.haystack),
        "description_found": _share(one.description_words, other.all_words),
        "absent_rare_words": sum(rarity(word) > 7 for word in letters),
        "absent_last": bool(one.sequence) and one.sequence[-1] in absent,
        "brand_found": fuzz.partial_ratio(one.brand, other.haystack[:200]) if one.brand else UNKNOWN,
    }


def _ending_is_colour(one: Profile, other: Profile) -> float:
    """Whether the letters that end one's longest code abbreviate a colour of the other."""
    code = max(sorted(one.codes), key=len, default="")
    ending = code[len(code.rstrip(ascii_lowercase)) :][-3:]
    if not ending or not other.colours:
        return UNKNOWN
    return any(colour[0].lower() in ending for colour in other.colours)


def _share(words: Set[str], container: Container[str]) -> float:
    return sum(word in container for word in words) / len(words) if words else UNKNOWN


def _appears(word: str, other: Profile) -> bool:
    if len(word) >= 4 and word in other.haystack:
        return True
    if not word.isalpha():
        return len(word) == 3 and not word.isdigit() and word in other.squashed
    starts_a_word = f" {word}" in f" {' '.join(other.words)}"
    if len(word) >= 3 and (starts_a_word or any(word[:end] in other.words for end in range(3, len(word)))):
        return True
    return len(word) >= 5 and process.extractOne(word, other.sequence, scorer=fuzz.ratio, score_cutoff=82) is not None


def _codes(left: Profile, right: Profile) -> Features:
    """The closest two codes, and the closest two that each record lacks of the other's: a sibling model."""
    ours = {code for code in left.codes if code not in right.haystack}
    theirs = {code for code in right.codes if code not in left.haystack}
    return {
        **_closest("code", left.codes, right.codes),
        **_closest("sibling", ours, theirs),
        **_closest("mpn", {left.mpn} - {""}, {right.mpn} - {""}),
        **_endings(left, right),
        "shared_longest_number": max(map(len, left.code_numbers & right.code_numbers), default=0),
        "shared_codes": len(left.codes & right.codes),
        "replaced_numbers": _replaced(left, right, str.isdigit),
        "replaced_words": _replaced(left, right, str.isalpha),
    }


def _closest(name: str, ours: Set[str], theirs: Set[str]) -> Features:
    aspects = ("similarity", "prefix", "short_tail", "long_tail", "same_digits")
    # Length breaks the tie, since a long code in common says more than a short one.
    ranked = [(Indel.normalized_similarity(one, other), len(one), one, other) for one in ours for other in theirs]
    if not ranked:
        return {f"{name}_{aspect}": UNKNOWN for aspect in aspects}
    similarity, _, one, other = max(ranked)
    prefix = Prefix.similarity(one, other)
    tails = sorted((len(one) - prefix, len(other) - prefix))
    digits = Indel.normalized_similarity(*("".join(filter(str.isdigit, code)) for code in (one, other)))
    return {
        f"{name}_{aspect}": value for aspect, value in zip(aspects, (similarity, prefix, *tails, digits), strict=True)
    }


def _endings(left: Profile, right: Profile) -> Features:
    """Codes that differ only in their last letters often abbreviate a colour there: "x100bk", "x100blk", "x100w"."""
    stems = [(Prefix.similarity(one, other), one, other) for one in left.codes for other in right.codes if one != other]
    length, one, other = max(stems, default=(0, "", ""))
    stem = len(one[:length].rstrip(ascii_lowercase))
    ours, theirs = one[stem:], other[stem:]
    if stem < 3 or not (ours + theirs).isalpha():
        return {"ending_similarity": UNKNOWN, "ending_names_colour": UNKNOWN, "ending_within": UNKNOWN}
    named = [
        colour[0].lower() in ending
        for ending, colours in ((one[length - 1 :], right.colours), (other[length - 1 :], left.colours))
        for colour in colours
    ]
    return {
        "ending_similarity": Indel.normalized_similarity(ours, theirs),
        "ending_names_colour": sum(named) / len(named) if named else UNKNOWN,
        "ending_within": Indel.distance(ours, theirs) == abs(len(ours) - len(theirs)),
    }


def _replaced(left: Profile, right: Profile, kind: Callable[[str], bool]) -> int:
    """How often the same word is followed by a different one in each title: "Zephyr 14" and "Zephyr 15"."""
    ours, theirs = (
        {
            before
            for before, atom in pairwise(one.atom_sequence)
            if kind(atom[0]) and atom not in other.all_words and (atom[0].isdigit() or atom not in other.squashed)
        }
        for one, other in ((left, right), (right, left))
    )
    return len(ours & theirs)


def _facts(left: Profile, right: Profile) -> Features:
    common = left.values.keys() & right.values.keys()
    agreeing = {name for name in common if agree(left.values[name], right.values[name])}
    conflicting = len(set(conflicts(left, right)))
    are_whole_names = left.name is left and right.name is right
    return {
        **{
            f"same_{name}": float(name in agreeing) if name in common else UNKNOWN
            for name in ("brand", "type", "model")
        },
        "same_colours": len(left.colours & right.colours) if left.colours and right.colours else UNKNOWN,
        "conflicts": conflicting,
        "name_conflicts": conflicting if are_whole_names else len(set(conflicts(left.name, right.name))),
        "doubts": len(set(doubts(left.name, right.name))),
        "brand_similarity": JaroWinkler.similarity(left.brand, right.brand) if left.brand and right.brand else UNKNOWN,
        "same_quantities": sum(
            any(agree(ours, theirs) for theirs in right.quantities.get(family, ()))
            for family, numbers in left.quantities.items()
            for ours in numbers
        ),
        **_prices(left, right),
    }


def _prices(left: Profile, right: Profile) -> Features:
    ratio = price_ratio(left, right)
    lower = min(left.record.price or 0, right.record.price or 0)
    return {"price_ratio": ratio or UNKNOWN, "price": float(lower) if ratio else UNKNOWN}
