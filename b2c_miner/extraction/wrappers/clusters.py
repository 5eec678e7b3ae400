"""Group pages by the template that made them."""

from collections.abc import Sequence

from b2c_miner.extraction.page import Page, per_page

SAME_TEMPLATE = 0.45


@per_page
def structure_of(page: Page) -> frozenset[tuple[str, ...]]:
    """Each kind of element that holds text, with the kind of its parent. Repetition does not count."""
    kinds = set()
    for element, (first, end) in page.text.run_ranges.items():
        if end > first and (parent := element.getparent()) is not None:
            classes = (next(iter(node.get("class", "").split()), "") for node in (parent, element))
            kinds.add((str(parent.tag), str(element.tag), *classes))
    return frozenset(kinds)


def cluster(pages: Sequence[Page]) -> list[list[Page]]:
    """The largest cluster first. A page joins the cluster that has the page most like it."""
    clusters: list[list[Page]] = []
    for page in pages:
        alike = [members for members in clusters if any(_similarity(page, one) >= SAME_TEMPLATE for one in members)]
        clusters = [members for members in clusters if members not in alike]
        clusters.append([*(member for members in alike for member in members), page])
    return sorted(clusters, key=len, reverse=True)


def _similarity(one: Page, other: Page) -> float:
    a, b = structure_of(one), structure_of(other)
    return len(a & b) / max(len(a | b), 1)
