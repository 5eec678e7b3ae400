"""Where a value stands on a page, and the reading of it. Only the parts of the tree that hold fields are walked."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from lxml.etree import XPath
from lxml.html import HtmlElement

from b2c_miner.extraction import labelled
from b2c_miner.extraction.patterns import label_stem
from b2c_miner.extraction.text import BLOCKS, UNRENDERED, RenderedText
from b2c_miner.extraction.wrappers.shapes import SHAPES

_SEARCHED_ANCHOR = re.compile(r"((?:id\('[^']*'\))?/descendant::\w+(?:\[contains[^][]*\])?\[1\])/(\w[^|]*)")
_PLAIN_TAGS = frozenset({"a", "b", "em", "font", "i", "img", "small", "span", "strong"})


@dataclass(frozen=True, slots=True)
class Locator:
    xpath: str
    """Selects the value; with a `label`, the element to look for the label in."""
    label: str | None = None
    below: bool = False
    """The label heads a table's column."""
    part: int | None = None
    """Only the nth text of the value, from 0."""
    shape: str | None = None
    """Only the first text of this shape, such as "phone"."""


def compiled(xpath: str) -> XPath:
    return XPath(xpath, smart_strings=False, regexp=False)


@lru_cache(maxsize=8192)
def _plan(xpath: str) -> tuple[str | None, XPath]:
    """An anchor that has to be searched for is split off, so that the fields under it share one search."""
    match = _SEARCHED_ANCHOR.fullmatch(xpath)
    return (match[1], compiled(match[2])) if match else (None, compiled(xpath))


class Scope:
    """The text of one element."""

    def __init__(self, element: HtmlElement) -> None:
        self.text = RenderedText(element)

    @cached_property
    def places(self) -> dict[str, int]:
        """By stem, the first run that could be that label."""
        places: dict[str, int] = {}
        doubtful: dict[str, int] = {}
        for index, run in enumerate(self.text.runs):
            if halves := labelled.split_inline(run):
                places.setdefault(label_stem(halves[0]), index)
            elif len(run) <= labelled.MAX_LABEL_LENGTH:
                # A tab or a menu entry often repeats a label's words.
                is_link = self.text.owners[index].tag == "a" and not run.endswith(labelled.COLONS)
                (doubtful if is_link else places).setdefault(label_stem(run), index)
        return doubtful | places


class Finder:
    """Reads locators on one page. `labels` are the stems of the wrapper's labels: one ends the value of another."""

    def __init__(self, root: HtmlElement, labels: Container[str] = ()) -> None:
        self.root = root
        self.labels = labels
        self._nodes: dict[str, list[Any]] = {}
        self._scopes: dict[HtmlElement, Scope] = {}

    def nodes(self, xpath: str) -> list[Any]:
        found = self._nodes.get(xpath)
        if found is None:
            anchor, query = _plan(xpath)
            starts = self.nodes(anchor) if anchor else [self.root]
            result = query(starts[0]) if starts else []
            found = self._nodes[xpath] = result if isinstance(result, list) else [str(result)]
        return found

    def first(self, locator: Locator) -> str | None:
        return next(iter(self.values(locator, 1)), None)

    def values(self, locator: Locator, most: int) -> list[str]:
        values = []
        for node in self.nodes(locator.xpath):
            if value := self._value(node, locator):
                values.append(value)
                if len(values) == most:
                    break
        return values

    def pairs(self, xpath: str) -> Iterator[tuple[str, str]]:
        """Each label that the XPath selects, with its value, but for the wrapper's own labels."""
        for element in self.nodes(xpath):
            if not isinstance(element, HtmlElement):
                continue
            name = text_of(element)
            if halves := labelled.split_inline(name):
                name, value = halves
            if len(name) > labelled.MAX_LABEL_LENGTH or (stem := label_stem(name)) in self.labels or not stem:
                continue
            if value := (value if halves else self._beside(element)):
                yield name.rstrip(":： "), value

    def _beside(self, label: HtmlElement) -> str:
        neighbour = label.getnext()
        if neighbour is not None and neighbour.tag == "td":
            return text_of(neighbour)
        parent = label.getparent()
        text = self._scope(label if parent is None else parent).text
        first, end = text.run_ranges.get(label, (0, 0))
        return labelled.text_of_runs(text, labelled.value_after(text, end - 1, self.labels)) if end > first else ""

    def _value(self, node: HtmlElement | str, locator: Locator) -> str | None:
        if isinstance(node, str):
            return " ".join(node.split())
        if locator.label:
            return self._labelled(self._scope(node), locator.label, locator)
        if locator.shape:
            return next(filter(SHAPES[locator.shape].fullmatch, own_texts(node)), None)
        if locator.part is None:
            return text_of(node)
        return next(iter(own_texts(node)[locator.part :]), None)

    def _labelled(self, scope: Scope, label: str, locator: Locator) -> str | None:
        text, place = scope.text, scope.places.get(label_stem(label))
        if place is None:
            return None
        if halves := labelled.split_inline(text.runs[place]):
            return None if locator.part else labelled.trimmed(halves[1])
        runs = labelled.value_below(text, place) if locator.below else labelled.value_after(text, place, self.labels)
        return labelled.text_of_runs(text, runs if locator.part is None else runs[locator.part : locator.part + 1])

    def _scope(self, element: HtmlElement) -> Scope:
        if element not in self._scopes:
            self._scopes[element] = Scope(element)
        return self._scopes[element]


def text_of(element: HtmlElement) -> str:
    text = element.text or ""
    for child in element:
        if len(child) or child.tag not in _PLAIN_TAGS:
            return labelled.trimmed(RenderedText(element).of(element))
        text += f"{child.text or ''}{child.tail or ''}"
    return labelled.trimmed(" ".join(text.split()))


def own_texts(element: HtmlElement) -> list[str]:
    """The element's texts, but for those of the blocks inside it and mere punctuation."""
    texts = (" ".join(text.split()) for text in _inline_texts(element) if text and not text.isspace())
    return [labelled.trimmed(text) for text in texts if not labelled.is_separator(text)]


def _inline_texts(element: HtmlElement) -> Iterator[str | None]:
    pending: list[HtmlElement | str | None] = [element]
    while pending:
        node = pending.pop()
        if node is None or isinstance(node, str):
            yield node
            continue
        for child in reversed(node):
            pending.append(child.tail)
            if isinstance(child.tag, str) and child.tag not in BLOCKS and child.tag not in UNRENDERED:
                pending.append(child)
        yield node.text
