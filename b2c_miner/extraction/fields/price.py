"""The price of the page's own product: every amount shown competes with what the markup states."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from heapq import nlargest

from b2c_miner.extraction import money
from b2c_miner.extraction.fields.buttons import buy_buttons
from b2c_miner.extraction.fields.embedded import STATE, embedded_product
from b2c_miner.extraction.fields.layout import Layout, layout_of, names_of
from b2c_miner.extraction.fields.options import VISIBLE, Option, best
from b2c_miner.extraction.fields.reductions import former_price, neighbours
from b2c_miner.extraction.fields.stated import list_price_of, offers_of, price_of, stated_on
from b2c_miner.extraction.fields.stock_words import says_gone
from b2c_miner.extraction.markup import Item
from b2c_miner.extraction.money import Amount, Label
from b2c_miner.extraction.money.labels import is_stated_price
from b2c_miner.extraction.money.scan import PRICE_NAMES
from b2c_miner.extraction.money.symbols import codes_by_symbol
from b2c_miner.extraction.page import Page, per_page
from b2c_miner.extraction.styles import is_hidden, is_struck

_ENOUGH = 2.5
_MARKUP_AGREES = 3.0
_MAX_WEIGHED = 40
_MAX_OFFERS = 250
_PROSE_LENGTH = 60
# A "regular price" with no sale, or a price per kilo, may be the only one that a page shows.
_LABEL_WEIGHTS = {Label.PRICE: 0.0, Label.NET: -2.0, Label.WAS: -2.0, Label.UNIT: -2.5, Label.CONDITIONAL: -3.5}
_SIDE_NAMES = frozenset({"warranty", "protection", "insurance", "addon", "addons", "accessory", "bundle", "subtotal"})


@dataclass(frozen=True, slots=True)
class Price:
    value: Decimal
    shown: Amount | None = None


@per_page
def price_options(page: Page) -> list[Option[Price]]:
    layout = layout_of(page)
    stated = list(_stated_options(page))
    values = {option.value.value for option in stated}
    amounts = [amount for amount in money.amounts_on(page) if amount.value]
    likeliest = nlargest(_MAX_WEIGHED, amounts, key=lambda one: layout.nearness(one.start) + (one.value in values) / 2)
    own = sorted((one for one in likeliest if not layout.elsewhere(one.element)), key=lambda one: one.start)
    repeats = Counter(amount.value for amount in own)
    shown = [_weighed(layout, amount, values, repeats[amount.value]) for amount in own]
    _weigh_order(layout, shown)
    _weigh_neighbours(page, shown, values)
    is_gone = bool(values - repeats.keys()) and says_gone(layout)
    for option in stated:
        # The amount shown speaks for both, and it may be labelled as a former price or as net of tax.
        option.weigh(-2.5, "the page shows it too, and says what it is", option.value.value in repeats)
        option.weigh(-3.0, "left over from when it was sold", option.value.value not in repeats and is_gone)
    return shown + stated


def read_price(page: Page) -> Option[Price] | None:
    return best(price_options(page), _ENOUGH)


def price_offsets(page: Page) -> list[int]:
    """Where the page shows its price. A buy box far from the title is known by repeating it."""
    price = read_price(page)
    copies = (one.value.shown for one in price_options(page) if price and one.value.value == price.value.value)
    return [copy.start for copy in copies if copy][:6]


def read_currency(page: Page) -> money.Currency:
    price = read_price(page)
    if price is None or price.value.shown is None:
        code = next((code.upper() for offer in _stated_offers(page) if (code := offer.text("priceCurrency"))), None)
        return money.currency_of(page, code if code and code.lower() in codes_by_symbol() else None)
    return money.currency_of(page, price.value.shown.symbol)


def read_list_price(page: Page) -> Option[Decimal] | None:
    """The former price that stands beside the price; the markup's, unless the page shows a price without it."""
    if (chosen := read_price(page)) is None:
        return None
    price = chosen.value
    copies = [option.value.shown for option in price_options(page) if option.value.value == price.value]
    for copy in dict.fromkeys([price.shown, *copies[:4]]):
        if copy and (was := former_price(page, copy)):
            return Option(was.value, VISIBLE, was.raw)
    for offer in _stated_offers(page):
        stated = list_price_of(offer) if price_of(offer) == price.value else None
        if (
            stated
            and stated > price.value
            and (not price.shown or any(one.value == stated for one in money.amounts_on(page)))
        ):
            return Option(stated, offer.method, str(stated))
    return None


def own_offers(page: Page) -> list[Item]:
    """Microdata that covers the whole page takes in the offers of the tiles below the product."""
    layout = layout_of(page)
    offers = stated_on(page).offers[:_MAX_OFFERS]
    return [offer for offer in offers if offer.element is None or not layout.elsewhere(offer.element)]


def _stated_offers(page: Page) -> list[Item]:
    offers = own_offers(page)
    embedded = None if any(map(price_of, offers)) else embedded_product(page)
    return offers_of(embedded) if embedded else offers


def _stated_options(page: Page) -> Iterator[Option[Price]]:
    seen = set()
    for offer in _stated_offers(page):
        if (value := price_of(offer)) and value not in seen:
            seen.add(value)
            option = Option(Price(value), offer.method, offer.text("price", "lowPrice") or str(value))
            option.weigh(3.5 if offer.method == STATE else 5.0, "stated for machines")
            yield option


def _weighed(layout: Layout, amount: Amount, stated: set[Decimal], repeats: int) -> Option[Price]:
    page = layout.page
    option = Option(Price(amount.value, amount), VISIBLE, amount.raw)
    label, names = money.label_of(page, amount), names_of(amount.element, 3)
    start, end = layout.line_around(amount.start)
    to_buttons = (layout.lines_between(amount.start, button.offset) for button in buy_buttons(page)[:3])
    by_button = max((1 / (1 + (lines / 12 if lines >= 0 else -lines / 3)) for lines in to_buttons), default=0.0)
    option.weigh(3.0 * layout.nearness(amount.start), "near the title")
    option.weigh(1.5 * layout.kinship(amount.element), "in a box with the title")
    option.weigh(1.5 * by_button, "near the buy button")
    option.weigh(_MARKUP_AGREES, "the markup agrees", amount.value in stated)
    option.weigh(
        -4.0,
        "the stated price, with its decimal mark misread",
        amount.value not in stated and any(_is_misread(amount, one) for one in stated),
    )
    option.weigh(-2.0, "below the page's footer", amount.start > layout.footer)
    option.weigh(-5.0, "in brackets after another amount", _is_an_aside(page, amount))
    option.weigh(1.2, "named as a price", not names.isdisjoint(PRICE_NAMES))
    option.weigh(0.5, "called the price", is_stated_price(page, amount))
    option.weigh(0.4, "shown more than once", repeats > 1)
    option.weigh(0.5, "alone on its line", end - start <= 2 * len(amount.raw) + 10)
    option.weigh(_LABEL_WEIGHTS.get(label, -5.0), f"labelled {label}")
    option.weigh(-3.0, "struck through", is_struck(page, amount.element))
    option.weigh(-1.8, "hidden", is_hidden(page, amount.element))
    option.weigh(-2.5, "no currency", not amount.symbol)
    option.weigh(-2.5, "inside a sentence", _is_in_prose(layout, amount))
    option.weigh(-2.0, "part of the title", layout.start <= amount.start < layout.end and not names & PRICE_NAMES)
    option.weigh(-1.5, "named as an extra", not names.isdisjoint(_SIDE_NAMES))
    option.weigh(
        -1.0, "inside a link or a choice", next(amount.element.iterancestors("a", "label", "button"), None) is not None
    )
    return option


def _is_misread(amount: Amount, stated: Decimal) -> bool:
    """Markup settles "579,000" and "19 99", unless it is written as "34.900" and so is in doubt itself."""
    decimals = len(str(stated).partition(".")[2])
    return (decimals != 3 and amount.value == stated * 1000) or (decimals == 2 and amount.value == stated * 100)


def _is_an_aside(page: Page, amount: Amount) -> bool:
    """ "$220 ($73.33 each)"."""
    lead = max(amount.start - 4, 0)
    is_opened = page.text.string[lead : amount.start].rstrip().endswith(("(", "（"))
    return is_opened and any(one.end >= lead - 2 for one in money.amounts_between(page, lead - 30, lead))


def _is_in_prose(layout: Layout, amount: Amount) -> bool:
    """A line of many short runs is a box of labels; one with a long run is a sentence, whatever it sets in bold."""
    text, (start, end) = layout.page.text, layout.line_around(amount.start)
    index = text.run_at(amount.start)
    if len(text.runs[index]) > _PROSE_LENGTH:
        return True
    line = text.runs[max(text.run_at(start), index - 5) : min(text.run_at(end), index + 5) + 1]
    return (
        amount.start - start > 3 and end - start > 1.5 * _PROSE_LENGTH and any(len(run) > _PROSE_LENGTH for run in line)
    )


def _weigh_order(layout: Layout, options: list[Option[Price]]) -> None:
    """The price comes first after the title; those of other variants, sellers and extras follow."""
    after = [one for one in options if one.value.shown and one.value.shown.start >= layout.start and one.score >= 3.5]
    plain = [one for one in options if one.score > 1]
    if len({one.value.value for one in plain}) == 1:
        for option in plain:
            option.weigh(0.8, "the only likely amount")
    for option in after:
        option.weigh(1.0, "the first after the title", option.value.value == after[0].value.value)


def _weigh_neighbours(page: Page, options: list[Option[Price]], stated: set[Decimal]) -> None:
    """Markup often keeps the price before a sale or before tax, so its agreement must not save such an amount."""
    likely = [(option, option.value.shown) for option in options if option.value.shown and option.score >= _ENOUGH]
    claims: dict[Decimal, float] = {}
    for option, amount in likely:
        label = money.label_of(page, amount)
        if label is Label.PRICE and (was := former_price(page, amount)):
            option.weigh(1.0, "reduced from a former price")
            # The markup's agreement is the very thing in doubt, so the claim is weighed without it.
            claims[was.value] = max(claims.get(was.value, 0.0), option.score + _MARKUP_AGREES * (was.value in stated))
        elif label is Label.NET:
            with_tax = (one for one in neighbours(page, amount, 100) if 1 < one.value / amount.value < Decimal("1.3"))
            option.weigh(-3.0, "a price with tax stands beside it", any(with_tax))
    for option, amount in likely:
        # "Pay £20 £5 with our card" strikes out the real price, but is less of a price tag than that is.
        option.weigh(-4.0, "the former price of another amount", claims.get(amount.value, 0.0) > option.score - 1.0)
