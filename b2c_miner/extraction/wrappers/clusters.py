"""Group pages by the template that made them."""

from collections.abc import Sequence

from b2c_miner.extraction.page import Page

SAME_TEMPLATE = 0.35

Structure = frozenset[tuple[str, ...]]


def cluster(pages: Sequence[Page]) -> list[list[Page]]:
    """The largest cluster first. A page is in one cluster with every page that it is like."""
    shared = frozenset.intersection(*(frozenset(page.text.runs) for page in pages))
    structures = [_structure_of(page, shared) for page in pages]
    clusters: list[list[int]] = []
    for number, own in enumerate(structures):
        alike = [one for one in clusters if any(_similarity(own, structures[other]) >= SAME_TEMPLATE for other in one)]
        clusters = [one for one in clusters if one not in alike]
        clusters.append([*sorted(member for one in alike for member in one), number])
    return [[pages[number] for number in one] for one in sorted(clusters, key=len, reverse=True)]


def _structure_of(page: Page, shared: frozenset[str]) -> Structure:
    """The kinds of element around the page's own texts. Those of the menus, which every template has, do not count."""
    owners = (owner for run, owner in zip(page.text.runs, page.text.owners, strict=True) if run not in shared)
    kinds = set()
    for element in {node for owner in set(owners) for node in (owner, *owner.iterancestors())}:
        if (parent := element.getparent()) is not None and parent.tag not in ("html", "body"):
            classes = (next(iter(node.get("class", "").split()), "") for node in (parent, element))
            kinds.add((str(parent.tag), str(element.tag), *classes))
    return frozenset(kinds)


def _similarity(one: Structure, other: Structure) -> float:
    return len(one & other) / len(one | other) if one or other else 1.0
