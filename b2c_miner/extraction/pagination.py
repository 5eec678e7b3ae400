"""The link to a list's next page: by what it says, how it is named, its number and its address."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lxml.html import HtmlElement

from b2c_miner.extraction import words
from b2c_miner.extraction.links import address_of
from b2c_miner.extraction.page import Page, per_page
from b2c_miner.extraction.page_numbers import address_evidence, current_number, is_paged, number_in, offset_in, plain
from b2c_miner.extraction.styles import name_words
from b2c_miner.record import Candidate

_ARROWS = frozenset({">", "›", "→", "❯", "▶", "►", "⟩", "〉", "＞", "⇒", "->", "▸"})
_DOUBLE_ARROWS = frozenset({"»", ">>", "≫", "››"})
_TRIMMED = " .…[]()|0123456789" + "".join(_ARROWS | _DOUBLE_ARROWS) + "«‹<←↓+"
_PAGER_NAMES = frozenset({"pagination", "pager", "paging", "pages", "paginator", "pagenav", "paginate", "pagenavi"})
_RIGHTWARD = re.compile(r"(?:arrow|chevron|angle|caret)[-_]{0,2}(?:right|forward)|right[-_]?arrow", re.IGNORECASE)
_MAY_TURN_PAGE = re.compile(r"\?|page|\d(?:\.html?|/)?$|_\d+_").search
_MAX_LABEL = 32
_MAX_RUNS = 3
_MAX_CONTROLS = 200
_ENOUGH = 3.0
_BEYOND_DOUBT = 7.0


class _Control(NamedTuple):
    element: HtmlElement
    mark: float
    reason: str


def next_page(page: Page) -> str | None:
    return next((option.answer for option in next_page_options(page) if option.chosen), None)


@per_page
def next_page_options(page: Page) -> list[Candidate]:
    """The best first. Every link's attributes are looked through only when the words and numbers leave a doubt."""
    controls = [*_declared(page), *_shown_controls(page)]
    options = _weighed(page, controls)
    if options and options[0].score >= _BEYOND_DOUBT and all(one.score < _ENOUGH for one in options[1:]):
        return options
    return _weighed(page, [*controls, *islice(_named(page), _MAX_CONTROLS)])


def _weighed(page: Page, controls: list[_Control]) -> list[Candidate]:
    """Each kind of evidence counts once for an address, however many links give it."""
    evidence: dict[str, dict[str, float]] = defaultdict(dict)
    for element, mark, reason in controls:
        url = page.absolute((address_of(element) or "").partition("#")[0])
        if url and plain(url) != plain(page.url) and not _is_disabled(element):
            evidence[url][reason] = max(mark, evidence[url].get(reason, 0))
            if _is_in_pager(element):
                evidence[url]["in a pager"] = 1
            elif element.tag == "button" and is_paged(url):
                evidence[url]["a button that fetches a page"] = 1
    for url, reasons in evidence.items():
        reasons.update(address_evidence(page.url, url))
    scores = {url: sum(reasons.values()) for url, reasons in evidence.items()}
    ranked = sorted(scores, key=lambda url: -scores[url])[:3]
    return [
        Candidate("next page", url, scores[url], tuple(evidence[url]), url == ranked[0] and scores[url] >= _ENOUGH)
        for url in ranked
    ]


@per_page
def pager_offsets(page: Page) -> list[int]:
    """Where in the text the page has a pager, even one that only a script can work."""
    controls = (control.element for control in _shown_controls(page))
    return [
        page.text.span(element)[0] for element in controls if _is_in_pager(element) or is_paged(element.get("href", ""))
    ]


@per_page
def _shown_controls(page: Page) -> list[_Control]:
    return [*islice(_worded(page), _MAX_CONTROLS), *_numbered(page)]


def _declared(page: Page) -> Iterator[_Control]:
    for link in page.elements("link"):
        if link.get("rel") == "next":
            yield _Control(link, 12 if is_paged(link.get("href", "")) else 3.5, "rel=next")


def _named(page: Page) -> Iterator[_Control]:
    number = current_number(page.url) + 1
    has_number = re.compile(rf"[=/_a-z-]{number}(?![\da-z])").search
    onward: dict[int, HtmlElement] = {}
    passed = offset_in(page.url) or 0
    ranges, runs = page.text.run_ranges, page.text.runs
    for link in page.elements("a"):
        first, last = ranges.get(link, (0, 0))
        if last - first > _MAX_RUNS:
            continue
        # Most links are a menu's. One that shows a word which is not known for "next" must say so in its markup.
        is_worded = (
            first < last and len(label := runs[last - 1]) > 2 and not label[-1].isdecimal() and label[0].isalpha()
        )
        if (is_worded and not _is_marked_as_next(link)) or not _is_brief(page, link):
            continue
        if not _MAY_TURN_PAGE(href := link.get("href", "")):
            continue
        yield from _signs_on(link)
        if has_number(href) and number_in(href) == number:
            yield _Control(link, 0, "links to a page")
        elif first == last and _is_in_pager(link):
            yield _Control(link, 0, "an icon")
        elif first < last and runs[first][0].isdecimal() and (offset := offset_in(href) or 0) > passed:
            onward.setdefault(offset, link)
    if onward:
        yield _Control(onward[min(onward)], 1.5, "the nearest offset")


def _is_marked_as_next(link: HtmlElement) -> bool:
    parent = link.getparent()
    return "ext" in f"{link.get('rel')} {link.get('class')} {parent is not None and parent.get('class')}"


def _is_brief(page: Page, link: HtmlElement) -> bool:
    start, end = page.text.span(link)
    return end - start <= _MAX_LABEL


def _signs_on(link: HtmlElement) -> Iterator[_Control]:
    if link.get("rel") == "next":
        yield _Control(link, 3.5, "rel=next")
    icon = next(link.iterchildren("*"), link)
    label = link.get("aria-label") or link.get("title") or icon.get("alt") or icon.get("aria-label")
    if label and _label(label) in words.words("lists", "next"):
        yield _Control(link, 2.5, "labelled as next")
    parent = link.getparent()
    names = f"{parent is not None and parent.get('class')} {link.get('class')} {link.get('id')}"
    names += f" {icon.get('class')} {icon.get('src', '')[-30:]}"
    if "ext" in names and "next" in name_words(names):
        yield _Control(link, 1.5, "named as next")
    elif "ight" in names and _RIGHTWARD.search(names) and is_paged(link.get("href", "")):
        yield _Control(link, 1.0, "an arrow")


def _label(text: str) -> str:
    """ "Next 20 »" is "next"."""
    return text.lower().strip(_TRIMMED)


def _worded(page: Page) -> Iterator[_Control]:
    text = page.text
    phrases, more = words.words("lists", "next"), words.words("lists", "more")
    for run in {run for run in text.runs if len(run) <= _MAX_LABEL}:
        label = _label(run)
        if label in phrases:
            mark, reason = 2.5, "says next"
        elif label in more:
            mark, reason = 1.0, "offers more"
        elif run in _ARROWS or run in _DOUBLE_ARROWS:
            mark, reason = 1.5 if run in _ARROWS else 1.0, "an arrow"
        else:
            continue
        for index in islice(_indexes(text.runs, run), 10):
            if (link := _control_around(text.owners[index])) is not None:
                yield _Control(link, mark, reason)


def _numbered(page: Page) -> Iterator[_Control]:
    """The number after the current one, in a row of numbers."""
    runs, owners = page.text.runs, page.text.owners
    current = current_number(page.url)
    for number in dict.fromkeys((current + 1, current + 2)):
        for index in islice(_indexes(runs, str(number)), _MAX_CONTROLS):
            before = next(
                (at for at in (index - 1, index - 2) if at >= 0 and runs[at].strip("[]| ") == str(number - 1)), None
            )
            if before is None or (link := _control_around(owners[index])) is None:
                continue
            if _is_current(owners[before]):
                yield _Control(link, 2.5, "numbered after the current page")
            elif number == current + 1:
                yield _Control(link, 1.0, "numbered after the address's page")


def _indexes(runs: list[str], run: str) -> Iterator[int]:
    index = -1
    try:
        while True:
            yield (index := runs.index(run, index + 1))
    except ValueError:
        return


def _is_current(element: HtmlElement) -> bool:
    link = _control_around(element)
    if link is None:
        return True
    nodes = (node for node in (element, link, link.getparent()) if node is not None)
    return any(
        node.get("aria-current") not in (None, "false")
        or not name_words(node.get("class", "")).isdisjoint(("active", "current", "selected"))
        for node in nodes
    )


def _control_around(element: HtmlElement) -> HtmlElement | None:
    return next((node for node in (element, *islice(element.iterancestors(), 2)) if node.tag in ("a", "button")), None)


def _is_disabled(link: HtmlElement) -> bool:
    nodes = (node for node in (link, link.getparent()) if node is not None)
    return link.get("aria-disabled") == "true" or any("disabled" in node.get("class", "").split() for node in nodes)


def _is_in_pager(element: HtmlElement) -> bool:
    nodes = (element, *islice(element.iterancestors(), 3))
    names = (node.get(name) for node in nodes for name in ("class", "id", "aria-label"))
    return any(name and not _PAGER_NAMES.isdisjoint(name_words(name)) for name in names)
