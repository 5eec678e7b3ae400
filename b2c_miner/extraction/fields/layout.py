"""Which parts of a page are about its own product, and how far each lies from the title."""

import re
import weakref
from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import accumulate, islice

from lxml.html import HtmlElement

from b2c_miner.extraction import money, words
from b2c_miner.extraction.fields.title import read_title
from b2c_miner.extraction.page import Page, per_page
from b2c_miner.extraction.styles import name_words
from b2c_miner.extraction.text import BREAK

_FURNITURE_TAGS = frozenset({"nav", "footer"})
_ELSEWHERE_WORDS = frozenset({
    "related", "upsell", "upsells", "crosssell", "crosssells", "recommendations", "recommendation", "recommended",
    "similar", "similarities", "recently", "minicart", "minibasket", "megamenu", "sponsored", "complementary",
    "bestsellers", "alternatives", "comparison",
})  # fmt: skip
_ELSEWHERE_PAIRS = re.compile(
    r"mini[-_]cart|cart[-_]drawer|cross[-_]sell|up[-_]sell|also[-_]?(?:like|bought|view)|site-footer"
)
# Blog software lists a product's categories and tags among the classes of its container.
_TAXONOMY_CLASS = re.compile(r"\S*(?:_cat|_tag|category|has|with|no)-\S+")
_MAX_TILE_LENGTH = 700


@per_page
def layout_of(page: Page) -> "Layout":
    return Layout(page)


class Layout:
    def __init__(self, page: Page) -> None:
        self.page: Page = weakref.proxy(page)  # the page holds its layout, and a cycle would keep the tree alive
        title = read_title(page)
        self.heading = title.value.element if title else None
        self.start, self.end = page.text.span(self.heading) if self.heading is not None else (0, 0)
        lineage = [self.heading, *self.heading.iterancestors()] if self.heading is not None else [page.root]
        self._spine = {*lineage, *page.root.iterchildren("body")}
        self._verdicts: dict[HtmlElement, str | None] = dict.fromkeys(self._spine)
        self._amount_starts = [amount.start for amount in money.amounts_on(page)]
        self._line_starts = [0, *accumulate(len(line) + 1 for line in page.text.string.split(BREAK))]
        self._own_addresses = {_address(page, page.url), _address(page, page.meta.get("og:url"))}

    def lines_between(self, start: int, end: int) -> int:
        """Negative when `end` comes first."""
        return bisect_right(self._line_starts, end) - bisect_right(self._line_starts, start)

    def nearness(self, offset: int) -> float:
        """1 beside the title, fading to 0. An offer follows its title more often than it leads it."""
        lines = self.lines_between(self.start, offset)
        return 1 / (1 + (lines / 20 if lines >= 0 else (2 - lines) / 8))

    def kinship(self, element: HtmlElement) -> float:
        """1 in a small box with the title, fading to 0 when only the whole page holds both."""
        shared = next((node for node in (element, *element.iterancestors()) if node in self._spine), self.page.root)
        start, end = self.page.text.span(shared)
        return 0.0 if shared.tag in ("body", "html") else 1 / (1 + (end - start) / 3000)

    def line_around(self, offset: int) -> tuple[int, int]:
        line = min(bisect_right(self._line_starts, offset), len(self._line_starts) - 1)
        return self._line_starts[line - 1], self._line_starts[line] - 1

    def offer_span(self, before: int = 600, after: int = 4000) -> tuple[int, int]:
        """The stretch of text around the title, where the offer is."""
        return max(self.start - before, 0), min(self.end + after, len(self.page.text.string))

    def elsewhere(self, element: HtmlElement) -> str | None:
        """Why the element is about something other than the product, if it is."""
        path = []
        node: HtmlElement | None = element
        while node is not None and node not in self._verdicts:
            path.append(node)
            node = node.getparent()
        verdict = None if node is None else self._verdicts[node]
        for step in reversed(path):
            verdict = self._verdicts[step] = verdict or self._judge(step)
        return verdict

    def leads_away(self, link: HtmlElement) -> str | None:
        """The other page that a link leads to."""
        address = _address(self.page, link.get("href"))
        return None if address in self._own_addresses else address

    def _judge(self, node: HtmlElement) -> str | None:
        start, end = self.page.text.span(node)
        if node.tag in _FURNITURE_TAGS or (node.tag == "header" and end <= self.start and _has_menu(node)):
            return "in the site's header, menu or footer"
        if _is_named_elsewhere(node.get("class")) or _is_named_elsewhere(node.get("id")):
            return "in a block of other products"
        if not self._has_amount(start, end):
            return None
        if self._is_headed_as_related(node):
            return "under a heading for other products"
        if end - start <= _MAX_TILE_LENGTH and self._is_tile(node):
            return "in another product's tile"
        return None

    def _has_amount(self, start: int, end: int) -> bool:
        index = bisect_left(self._amount_starts, start)
        return index < len(self._amount_starts) and self._amount_starts[index] < end

    def _is_headed_as_related(self, node: HtmlElement) -> bool:
        text = self.page.text
        first, last = text.run_ranges[node]
        return (
            last - first > 2 and _announces_others(text.runs[first]) and text.owners[first].tag not in ("a", "button")
        )

    def _is_tile(self, node: HtmlElement) -> bool:
        """It presents another page with a picture, or it is one of a row of priced links."""
        links = [(link, address) for link in islice(node.iter("a"), 6) if (address := self.leads_away(link))]
        if not links:
            return False
        pictured = {address for link, address in links if next(link.iter("img"), None) is not None}
        worded = {address for link, address in links if len(self.page.text.of(link)) > 12}
        if pictured & worded:
            return True
        opening = self._opening_link(node)
        neighbours = (*islice(node.itersiblings(node.tag), 2), *islice(node.itersiblings(node.tag, preceding=True), 2))
        return opening is not None and any(
            _first_class(other) == _first_class(node)
            and self._has_amount(*self.page.text.span(other))
            and self._opening_link(other) not in (None, opening)
            for other in neighbours
        )

    def _opening_link(self, node: HtmlElement) -> str | None:
        """Where the link leads that comes before the node's first amount. Links to terms come after one."""
        text = self.page.text
        first_amount = self._amount_starts[bisect_left(self._amount_starts, text.span(node)[0])]
        links = (link for link in islice(node.iter("a"), 6) if text.span(link)[0] <= first_amount)
        return next(filter(None, map(self.leads_away, links)), None)


def names_of(element: HtmlElement, levels: int) -> frozenset[str]:
    """The words in the classes and ids of an element and its nearest ancestors."""
    found: frozenset[str] = frozenset()
    for node in (element, *islice(element.iterancestors(), levels)):
        if node.tag == "body":
            break
        for attribute in ("class", "id", "data-testid", "itemprop"):
            if value := node.get(attribute):
                found |= name_words(value)
    return found


@lru_cache(maxsize=4096)
def _is_named_elsewhere(names: str | None) -> bool:
    if not names:
        return False
    names = _TAXONOMY_CLASS.sub("", names[:300])
    return not _ELSEWHERE_WORDS.isdisjoint(name_words(names)) or bool(_ELSEWHERE_PAIRS.search(names.lower()))


@lru_cache(maxsize=1024)
def _announces_others(run: str) -> bool:
    return len(run) < 80 and bool(words.pattern("product", "related").search(run.lower()))


def _has_menu(header: HtmlElement) -> bool:
    return len(list(islice(header.iter("a"), 3))) == 3


def _first_class(element: HtmlElement) -> list[str]:
    return element.get("class", "").split()[:1]


def _address(page: Page, href: str | None) -> str | None:
    """Without the scheme and fragment, and without a query that only picks a variant of what the path names."""
    url = page.absolute(href)
    if url is None:
        return None
    path, _, query = url.partition("//")[2].partition("#")[0].partition("?")
    is_script = path.endswith((".php", ".asp", ".aspx", ".jsp", ".cgi", ".cfm", "/"))
    return f"{path.rstrip('/')}?{query}" if is_script and query else path.rstrip("/")
