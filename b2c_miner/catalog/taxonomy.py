"""Many sites' hierarchies merged into one tree: a maximum spanning tree over the graph of their categories."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from b2c_miner.catalog.members import Member
from b2c_miner.catalog.reference import by_authority
from b2c_miner.catalog.seeds import seeds
from b2c_miner.catalog.text import fold
from b2c_miner.catalog.vocabulary import Kind, Vocabulary, wording
from b2c_miner.record import PRODUCT

DEEPEST = 6
LONGEST_NAME = 60
MENU_WEIGHT = 0.5
"""A menu is laid out to sell, so it counts for less than breadcrumbs."""
UNSORTED = "Other"

Trail = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Category:
    key: str
    name: str


def trail_of(member: Member) -> Trail:
    """The offer's breadcrumbs, without those that name the offer itself or its brand."""
    own = {fold(member.record.title or ""), fold(str(member.profile.values.get("brand", "")))}
    return clean_trail(crumb for crumb in member.record.breadcrumbs if fold(crumb) not in own)


def clean_trail(crumbs: Iterable[str]) -> Trail:
    ignored = seeds("words")["not_categories"]
    return tuple(one for one in crumbs if len(one) <= LONGEST_NAME and fold(one) not in ("", *ignored))[:DEEPEST]


@lru_cache(maxsize=65536)
def categories_along(trail: Trail, vocabulary: Vocabulary) -> tuple[Category, ...]:
    path: dict[str, Category] = {}
    parent = None
    for crumb in trail:
        name = vocabulary.canonical(Kind.CATEGORY, crumb) or crumb
        key = wording(Kind.CATEGORY, name)
        if parent and _depends_on_parent(name, parent, vocabulary):
            key = f"{parent.key}/{key}"
        parent = path.setdefault(key, Category(key, name))
    return tuple(path.values())


def category_of(members: Sequence[Member], vocabulary: Vocabulary) -> Category:
    """The manufacturer's, or the one that most sites choose. Without breadcrumbs, the type that the title names."""
    members = by_authority(members)
    leaves = {one: path[-1] for one in members if (path := categories_along(trail_of(one), vocabulary))}
    if leaves:
        votes = Counter(key for key, _ in {(leaf.key, one.site_id) for one, leaf in leaves.items()})
        return leaves[max(leaves, key=lambda one: (one.from_manufacturer, votes[leaves[one].key]))]
    record_class = members[0].record.record_class
    kind = next((one.kind for one in members if one.kind), UNSORTED)
    name = kind if record_class == PRODUCT else record_class.replace("_", " ").capitalize()
    return categories_along((name,), vocabulary)[0]


def spanning_tree(paths: Iterable[tuple[int, Sequence[str], float]]) -> dict[str, str]:
    """Each category's parent, from (site, keys from the root down, weight).

    Edges are taken heaviest first, unless the child has a parent or they would close a cycle. A site votes once.
    """
    votes = defaultdict[tuple[str, str], dict[int, float]](dict)
    for site_id, keys, weight in paths:
        for depth, edge in enumerate(pairwise(keys)):
            # Between equals the deeper parent wins: "Electronics > Computers > Laptops" over "Electronics > Laptops".
            votes[edge][site_id] = max(votes[edge].get(site_id, 0), weight + depth / 100)
    parents: dict[str, str] = {}
    for parent, child in sorted(votes, key=lambda edge: (-round(sum(votes[edge].values()), 4), edge)):
        if child not in parents and child not in lineage(parent, parents):
            parents[child] = parent
    return parents


def lineage(key: str, parents: dict[str, str]) -> list[str]:
    """From the root down to the category itself."""
    keys = [key]
    while keys[-1] in parents:
        keys.append(parents[keys[-1]])
    return keys[::-1]


def _depends_on_parent(name: str, parent: Category, vocabulary: Vocabulary) -> bool:
    """ "Accessories", "Women" and, under Laptops, "Gaming" mean something else beneath each parent."""
    if name in seeds("categories"):
        return bool(seeds("categories")[name].get("generic"))
    if vocabulary.canonical(Kind.VALUE, name):
        return True
    return bool(vocabulary.kind_of(parent.name)) and not any(map(vocabulary.kind_of, name.split()))
