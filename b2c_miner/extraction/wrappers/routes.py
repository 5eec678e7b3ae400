"""The locators that a column is read by: a quick one first, then one that still works when the page has shifted."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from b2c_miner.extraction.wrappers.columns import Column, Kind
from b2c_miner.extraction.wrappers.locators import Finder, Locator
from b2c_miner.extraction.wrappers.sample import Sample

_PLAIN_PATH = re.compile(r"(?:/[a-z][a-z\d-]*(?:\[\d+\])?)+")
_SMALL_SCOPE = 50
_LARGE_SCOPE = 150
"""In texts. Searching for a label costs a walk through its scope."""


class Routes:
    def __init__(self, sample: Sample, finders: Sequence[Finder]) -> None:
        self._sample = sample
        self._finders = finders

    def to(self, column: Column) -> tuple[Locator, ...]:
        locator, first, skeleton = column.locator, column.firsts[0], self._sample.skeleton
        is_required = len(column.cells) == len(self._sample.pages)
        if locator.label and self._size(column, locator.xpath) > _SMALL_SCOPE:
            around = [skeleton.path(node) for node in (first.holder, *islice(first.holder.iterancestors(), 4))]
            xpaths = [xpath for path in reversed(around) for xpath in (path.loose, path.exact)]
            small = (xpath for xpath in dict.fromkeys(xpaths) if self._size(column, xpath) <= _SMALL_SCOPE)
            return (*self._agreeing(locator, (replace(locator, xpath=xpath) for xpath in small)), locator)
        if not is_required:
            return (locator,)
        if column.kind == Kind.HEADED:
            others = [Locator(first.path.exact)]
        elif locator.label:
            wider = (xpath for xpath in skeleton.anchors_of(first.holder) if self._size(column, xpath) <= _LARGE_SCOPE)
            others = [replace(locator, xpath=xpath) for xpath in wider][-1:]
        else:
            by_position = first.holder.getroottree().getpath(first.holder)
            others = [replace(locator, xpath=by_position)] if _PLAIN_PATH.fullmatch(by_position) else []
        return (locator, *self._agreeing(locator, others))

    def is_slow(self, column: Column, locator: Locator) -> bool:
        return bool(locator.label) and self._size(column, locator.xpath) > _LARGE_SCOPE

    def _size(self, column: Column, xpath: str) -> int:
        number = column.firsts[0].page
        ranges = self._sample.pages[number].text.run_ranges
        return sum(len(range(*ranges.get(node, (0, 0)))) for node in self._finders[number].nodes(xpath))

    def _agreeing(self, locator: Locator, others: Iterable[Locator]) -> list[Locator]:
        """The first that reads the same on every sampled page."""
        values = [finder.first(locator) for finder in self._finders]
        for other in others:
            if other != locator and all(
                one.first(other) == value for one, value in zip(self._finders, values, strict=True)
            ):
                return [other]
        return []
