"""The link to a list's next page: by what it says, how it is named, its number and its address."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote_plus

from lxml.html import HtmlElement

from b2c_miner.extraction import words
from b2c_miner.extraction.page import Page, per_page
from b2c_miner.extraction.styles import name_words
from b2c_miner.record import Candidate

_PAGE_NUMBER = re.compile(
    r"(?:[?&;/_,-](?:\w{0,12}(?:page|pagina|seite|strona|sayfa|sida|stranka)(?:n_\d|[_-]?(?:no|nr|num|number|index|id|d))?"
    r"|_?pgn?|pn|pag|side|sivu|oldal)[=/_-]?|[?&]p=|/p)(\d{1,4})(?![\da-z])",
    re.IGNORECASE,
)
_OFFSET = re.compile(
    r"[?&_/](?:start|offset|from|desde|skip|nao|no|limitstart|startindex)[=_/](\d{1,6})\b", re.IGNORECASE
)
_ARROWS = frozenset({">", "›", "→", "❯", "▶", "►", "⟩", "〉", "＞", "⇒", "->", "▸"})
_DOUBLE_ARROWS = frozenset({"»", ">>", "≫", "››"})
_TRIMMED = " .…[]()|0123456789" + "".join(_ARROWS | _DOUBLE_ARROWS) + "«‹<←"
_PAGER_NAMES = frozenset({"pagination", "pager", "paging", "pages", "paginator", "pagenav", "paginate", "pagenavi"})
_ADDRESS_ATTRIBUTES = ("href", "data-href", "data-url", "data-next-url", "data-next")
_MAX_LABEL = 32
_MAX_CONTROLS = 200
_ENOUGH = 3.0


class _Control(NamedTuple):
    element: HtmlElement
    mark: float
    reason: str


def next_page(page: Page) -> str | None:
    return next((option.answer for option in next_page_options(page) if option.chosen), None)


@per_page
def next_page_options(page: Page) -> list[Candidate]:
    """The best first. Each kind of evidence counts once for an address, however many links give it."""
    evidence: dict[str, dict[str, float]] = defaultdict(dict)
    for element, mark, reason in (*islice(_named(page), _MAX_CONTROLS), *_shown_controls(page)):
        url = page.absolute(next(filter(None, map(element.get, _ADDRESS_ATTRIBUTES)), None))
        if url and _plain(url) != _plain(page.url) and not _is_disabled(element):
            evidence[url][reason] = mark
            if _is_in_pager(element):
                evidence[url]["in a pager"] = 1
    for url, reasons in evidence.items():
        reasons.update(_address_evidence(page, url))
    ranked = sorted(evidence, key=lambda url: -sum(evidence[url].values()))
    return [
        Candidate("next page", url, score, tuple(evidence[url]), chosen=url == ranked[0] and score >= _ENOUGH)
        for url in ranked[:3]
        for score in [sum(evidence[url].values())]
    ]


@per_page
def pager_offsets(page: Page) -> list[int]:
    """Where in the text the page has a pager, even one that only a script can work."""
    controls = (control.element for control in _shown_controls(page))
    return [page.text.span(element)[0] for element in controls if _is_in_pager(element) or _leads_to_page(element)]


@per_page
def _shown_controls(page: Page) -> list[_Control]:
    return [*islice(_worded(page), _MAX_CONTROLS), *_numbered(page)]


def _named(page: Page) -> Iterator[_Control]:
    for link in page.elements("link"):
        if link.get("rel") == "next":
            yield _Control(link, 12 if _leads_to_page(link) else 3.5, "rel=next")
    number = _current_number(page) + 1
    has_number = re.compile(rf"[=/_a-z-]{number}(?![\da-z])").search
    for link in page.elements("a"):
        href = link.get("href", "")
        if _may_turn_page(href) and _is_brief(page, link):
            yield from _signs_on(link)
            if has_number(href) and _number_in(href) == number:
                yield _Control(link, 0, "links to a page")


def _may_turn_page(href: str) -> bool:
    return "?" in href or "page" in href or href.rstrip("/").removesuffix(".html")[-1:].isdecimal()


def _is_brief(page: Page, link: HtmlElement) -> bool:
    start, end = page.text.span(link)
    return end - start <= _MAX_LABEL


def _signs_on(link: HtmlElement) -> Iterator[_Control]:
    if link.get("rel") == "next":
        yield _Control(link, 3.5, "rel=next")
    if (label := link.get("aria-label") or link.get("title")) and _label(label) in words.words("lists", "next"):
        yield _Control(link, 2.5, "labelled as next")
    for node in (link, link.getparent(), *link[:1]):
        names = "" if node is None else f"{node.get('class')} {node.get('id')}"
        if "ext" in names and "next" in name_words(names):
            yield _Control(link, 1.5, "named as next")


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
    current = _current_number(page)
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


def _leads_to_page(element: HtmlElement) -> bool:
    href = element.get("href", "")
    return _number_in(href) is not None or bool(_OFFSET.search(href))


def _address_evidence(page: Page, url: str) -> dict[str, float]:
    number, current = _number_in(url), _current_number(page)
    if number == current + 1:
        evidence = {"its address has the next number": 3.0 if _stem(url) == _stem(page.url) else 2.0}
        return evidence | ({"nothing else in its address differs": 3.0} if _rest(url) == _rest(page.url) else {})
    if number is not None and number <= current and _number_in(page.url) is not None:
        return {"its address leads back": -20}
    if number is not None and number > current + 2:
        return {"its address skips pages": -1.5}
    if number is not None or _OFFSET.search(url):
        return {"its address has a page or an offset": 1.0}
    is_related = _stem(url) == _stem(page.url) or any(map(str.isdecimal, url[-12:]))
    return {"the same path, or a number": 0.5} if is_related else {"another address": -1.5}


@per_page
def _current_number(page: Page) -> int:
    number = _number_in(page.url)
    return 1 if number is None else number


def _number_in(url: str) -> int | None:
    """A parameter of its own outranks a number inside another's value, as in "page=2&ref=from_pg_1"."""
    found = max(_PAGE_NUMBER.finditer(url[:2000]), key=lambda one: (one[0][0] in "?&", one.start()), default=None)
    return int(found[1]) if found else None


def _stem(url: str) -> str:
    """The path without its page number."""
    return _PAGE_NUMBER.sub("", _plain(url).partition("?")[0]).rstrip("/")


def _rest(url: str) -> set[str]:
    """The parts of the address, other than its page number."""
    return set(re.split(r"[/?&]", _PAGE_NUMBER.sub("&", _plain(url)))) - {""}


def _plain(url: str) -> str:
    return unquote_plus(url.partition("#")[0].partition("//")[2]).rstrip("/")
