"""The controls that order the page's own product."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from lxml.html import HtmlElement

from b2c_miner.extraction import words
from b2c_miner.extraction.fields.layout import Layout, layout_of
from b2c_miner.extraction.page import Page, per_page
from b2c_miner.extraction.styles import is_hidden
from b2c_miner.extraction.text import lower

_BUY_NAME = re.compile(
    r"add[-_ ]?(?:to|2)[-_ ]?(?:cart|basket|bag)|buy[-_]?(?:now|button|btn)|btn[-_]?buy|cart[-_]add", re.IGNORECASE
)
_BUTTON_NAME = re.compile(r"btn|button|cart|basket|buy", re.IGNORECASE)
_DISABLED_CLASS = re.compile(r"(?:^|[\s_-])disabled(?:\s|$)")
_MAX_LABEL = 45
# Text this far from the title is no longer the offer.
_REACH_BEFORE, _REACH_AFTER = 4000, 8000


@dataclass(frozen=True, slots=True)
class BuyButton:
    element: HtmlElement
    label: str
    offset: int
    hidden: bool
    disabled: bool
    says_buy: bool
    """Otherwise only its name or class tells."""


@per_page
def buy_buttons(page: Page) -> list[BuyButton]:
    """Nearest the title first."""
    layout = layout_of(page)
    buttons = [
        BuyButton(element, label, page.text.span(element)[0], is_hidden(page, element), is_disabled(element), says_buy)
        for element, (label, says_buy) in (dict(_controls(layout)) | dict(_worded(layout))).items()
        if element in page.text.run_ranges and not layout.elsewhere(element)
    ]
    return sorted(buttons, key=lambda button: (button.hidden, abs(button.offset - layout.end)))


def _controls(layout: Layout) -> Iterator[tuple[HtmlElement, tuple[str, bool]]]:
    text = layout.page.text
    for control in layout.page.root.iter("button", "input"):
        if control.tag == "input" and control.get("type", "").lower() not in ("submit", "image", "button"):
            continue
        if not -_REACH_BEFORE < text.span(control)[0] - layout.start < _REACH_AFTER:
            continue
        label = text.of(control) or control.get("alt") or control.get("aria-label") or control.get("value") or ""
        if _says_buy(label):
            yield control, (label, True)
        elif _BUY_NAME.search(f"{control.get('name')} {control.get('id')} {control.get('class')} {control.get('src')}"):
            yield control, (label, False)


def _worded(layout: Layout) -> Iterator[tuple[HtmlElement, tuple[str, bool]]]:
    """Links, and other elements dressed as buttons."""
    text = layout.page.text
    first, last = text.run_at(max(layout.start - 600, 0)), text.run_at(layout.end + _REACH_AFTER // 2)
    for index in range(first, min(last + 1, len(text.runs))):
        if len(run := text.runs[index]) <= _MAX_LABEL and words.pattern("stock", "buy").match(lower(run)):
            lineage = [text.owners[index], *islice(text.owners[index].iterancestors(), 2)]
            control = next((node for node in lineage if node.tag in ("button", "a")), None)
            dressed = (node for node in lineage if _BUTTON_NAME.search(f"{node.get('class')} {node.get('role')}"))
            control = next(dressed, None) if control is None else control
            if control is not None and _says_buy(run):
                yield control, (run, True)


def _says_buy(label: str) -> bool:
    """ "Buy" orders the product; "Buy gift cards for your friends" does not."""
    match = len(label) <= _MAX_LABEL and words.pattern("stock", "buy").search(lower(label))
    return bool(match and (" " in match[0] or len(match[0]) >= 0.4 * len(label)))


def is_disabled(element: HtmlElement) -> bool:
    if element.get("disabled") not in (None, "false") or element.get("aria-disabled") == "true":
        return True
    return bool(_DISABLED_CLASS.search(element.get("class", "")))
