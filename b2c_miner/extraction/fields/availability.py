"""Whether the product can be ordered: the words, the buy button and the markup each cast a vote."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from lxml.html import HtmlElement

from b2c_miner.extraction import words
from b2c_miner.extraction.fields.buttons import buy_buttons, is_disabled
from b2c_miner.extraction.fields.embedded import embedded_product
from b2c_miner.extraction.fields.layout import Layout, layout_of, names_of
from b2c_miner.extraction.fields.options import VISIBLE, Option, best
from b2c_miner.extraction.fields.price import read_price
from b2c_miner.extraction.fields.stated import price_of, stated_on
from b2c_miner.extraction.markup.item import short_name
from b2c_miner.extraction.page import Page, per_page
from b2c_miner.extraction.styles import is_hidden
from b2c_miner.extraction.text import lower
from b2c_miner.record import Availability

_TERMS = {
    Availability.IN_STOCK: "instock limitedavailability onlineonly instoreonly available availablefororder true",
    Availability.OUT_OF_STOCK: "outofstock soldout discontinued oos unavailable notavailable reserved false",
    Availability.PREORDER: "preorder presale",
    Availability.BACKORDER: "backorder onbackorder madetoorder",
}
_BY_TERM = {term: state for state, terms in _TERMS.items() for term in terms.split()}
_NOT_A_LETTER = re.compile(r"[^a-z]")
_STOCK_NAMES = frozenset({"stock", "availability", "inventory", "instock", "outofstock", "soldout", "available"})
_CHOICE_NAMES = frozenset({"swatch", "swatches", "size", "sizes", "option", "picker", "pickup", "store", "stores"})
_MAX_STATEMENT = 90
_ENOUGH = 0.8

Vote = tuple[Availability, float, str, str]
"""The state, its weight, the method and the text."""


def stock_of_markup(term: str | None) -> Availability | None:
    """For a schema.org or OpenGraph term in any spelling: "https://schema.org/InStock", "out of stock", "oos"."""
    return _BY_TERM.get(_NOT_A_LETTER.sub("", short_name((term or "")[:100]).lower()))


def stock_of_text(text: str | None) -> Availability | None:
    """For what a shop says in words, in any language."""
    match = _phrases().search(lower(text or ""))
    return _state_of(match[0]) if match else None


@per_page
def availability_options(page: Page) -> list[Option[Availability]]:
    layout = layout_of(page)
    options: dict[Availability, Option[Availability]] = {}
    ballots = {"says": _statements(layout), "buy button": _buttons(layout), "markup": _markup(page)}
    for voter, votes in ballots.items():
        strongest = {vote[0]: vote for vote in sorted(votes, key=lambda vote: vote[1])}
        for state, weight, method, raw in strongest.values():
            options.setdefault(state, Option(state, method, raw)).weigh(weight, f"{voter}: {raw[:60]}")
    # A product on pre-order has a working button too, and its markup often says InStock.
    in_stock = options.get(Availability.IN_STOCK)
    for state in (Availability.PREORDER, Availability.BACKORDER):
        if in_stock and state in options and options[state].score >= 2:
            options[state].weigh(in_stock.score - 1.9, "it can be ordered")
    return list(options.values())


def read_availability(page: Page) -> Option[Availability] | None:
    return best(availability_options(page), _ENOUGH)


def _markup(page: Page) -> Iterator[Vote]:
    """Of several offers, those at the price shown speak, and one in stock is enough."""
    offers = [offer for offer in stated_on(page).offers if offer.text("availability")]
    if not offers and not buy_buttons(page) and (embedded := embedded_product(page)):
        offers = [embedded]
    price = read_price(page)
    offers = [offer for offer in offers if price and price_of(offer) == price.value.value] or offers
    terms = [(offer.method, term) for offer in offers for term in offer.texts("availability")]
    said = {
        state: (method, term)
        for method, term in reversed(terms)
        if (state := stock_of_markup(term) or stock_of_text(term))
    }
    if said:
        state = Availability.IN_STOCK if Availability.IN_STOCK in said else next(iter(said))
        # Templates hard-code InStock; nobody hard-codes the others.
        yield state, 1.8 if state is Availability.IN_STOCK else 3.4, *said[state]


def _buttons(layout: Layout) -> Iterator[Vote]:
    for button in buy_buttons(layout.page)[:3]:
        said = stock_of_text(button.label)
        if button.hidden:
            yield Availability.IN_STOCK, 0.0 if said or button.disabled else _ENOUGH, VISIBLE, button.label
        elif said and not (button.says_buy and said is Availability.OUT_OF_STOCK and not button.disabled):
            yield said, 3.0, VISIBLE, button.label
        elif button.disabled:
            # Buttons also wait, disabled, for a size to be picked or a script to load.
            yield Availability.OUT_OF_STOCK, 0.5, VISIBLE, f"{button.label} (disabled)"
        else:
            yield Availability.IN_STOCK, 3.1 if button.says_buy else 1.5, VISIBLE, button.label


def _statements(layout: Layout) -> Iterator[Vote]:
    page, text = layout.page, layout.page.text
    price = read_price(page)
    price_at = price.value.shown.start if price and price.value.shown else layout.start
    start, end = layout.offer_span(after=2500)
    start, end = max(min(start, price_at - 300), 0), max(end, price_at + 800)
    for match in islice(_phrases().finditer(text.lower, start, end), 30):
        index = text.run_at(match.start())
        run, element = text.runs[index], text.owners[index]
        if len(run) > _MAX_STATEMENT or "?" in run or is_hidden(page, element) or layout.elsewhere(element):
            continue
        names, state = names_of(element, 2), _state_of(match[0])
        is_named = not names.isdisjoint(_STOCK_NAMES)
        line = text.lower[slice(*layout.line_around(match.start()))]
        if _is_about_a_choice(element, names) or words.pattern("stock", "in_store").search(line[:200]):
            continue
        nearness = max(
            layout.nearness(match.start()), 1 / (1 + abs(layout.lines_between(price_at, match.start())) / 12)
        )
        weight = (1.2 + 1.8 * nearness) * (1.0 if is_named or len(match[0]) >= 0.4 * len(run) else 0.45)
        if words.pattern("stock", "notify").search(line[:200]):
            # "Tell me when it is available" means that it is not, but such forms wait on every page.
            state, weight = Availability.OUT_OF_STOCK, min(weight, 1.6)
        elif element.tag == "button" and is_disabled(element):
            weight += 1.0
        yield state, weight, VISIBLE, run


def _is_about_a_choice(element: HtmlElement, names: frozenset[str]) -> bool:
    """One size is sold out, or one branch has none."""
    lineage = (element, *islice(element.iterancestors(), 2))
    return not names.isdisjoint(_CHOICE_NAMES) or any(node.tag == "label" and node.get("for") for node in lineage)


def _state_of(phrase: str) -> Availability:
    states = (state for state in Availability if words.pattern("stock", state).fullmatch(phrase))
    return next(states, Availability.OUT_OF_STOCK)  # the rest are offers to notify


@cache
def _phrases() -> re.Pattern[str]:
    return re.compile(words.expression(word for key in (*Availability, "notify") for word in words.words("stock", key)))
