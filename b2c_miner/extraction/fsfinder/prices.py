"""Each tile's price, with what the other tiles tell of it."""

import re
from collections import Counter
from decimal import Decimal

from b2c_miner.extraction.fsfinder.cells import Cell, Row
from b2c_miner.extraction.fsfinder.titles import Title
from b2c_miner.extraction.money import Amount, Label, Prices, choose_prices, label_of
from b2c_miner.extraction.money.choice import is_reduction
from b2c_miner.extraction.page import Page
from b2c_miner.extraction.styles import is_hidden

_PERCENTAGE = re.compile(r"(?<![\d.,])(\d\d?)(?:[.,]\d+)?\s?%|%\s?(\d\d?)")
# Rates of sales tax, in percent. Those that are also common markdowns (20% off is a ratio of 25%) are left out.
_TAX_RATES = frozenset({7, 8, 10, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 27})
_MAX_WORDING = 30
_MAX_AMOUNTS = 12


def read_prices(page: Page, rows: list[Row], titles: list[Title | None]) -> list[Prices]:
    has_symbols = 2 * sum(any(amount.symbol for amount in row.amounts) for row in rows) > len(rows)
    chosen = []
    for row, title in zip(rows, titles, strict=True):
        amounts = _plausible(page, row, title)
        # Where the other tiles write a symbol, a bare number on its own is a rating or a size.
        is_bare = has_symbols and not any(amount.symbol for amount in amounts)
        prices = Prices() if is_bare else choose_prices(page, amounts)
        chosen.append(_by_percentage(page, row, amounts, prices))
    return _with_tax(page, chosen)


def _plausible(page: Page, row: Row, title: Title | None) -> list[Amount]:
    """An amount in the title, in a sentence or in a notice that every tile repeats is the price only if no other is."""
    amounts = row.amounts[:_MAX_AMOUNTS]
    if len(amounts) < 2:
        return amounts
    asides = [
        amount
        for cell in row.cells
        if cell.has_amount and (inside := [one for one in amounts if cell.start <= one.start < cell.end])
        if (title and cell in title.cells) or _is_notice(cell, inside)
        for amount in inside
        if label_of(page, amount) is Label.PRICE
    ]
    rest = [amount for amount in amounts if amount not in asides]
    return rest if any(amount.symbol and label_of(page, amount) is Label.PRICE for amount in rest) else amounts


def _is_notice(cell: Cell, amounts: list[Amount]) -> bool:
    wording = len(cell.text) - sum(len(amount.raw) for amount in amounts)
    return wording > _MAX_WORDING or (cell.is_constant and cell.uses > 3 and wording > 5)


def _by_percentage(page: Page, row: Row, amounts: list[Amount], prices: Prices) -> Prices:
    """A badge such as "-25%" tells which amount is the old price, however far away and however named."""
    price = prices.price
    if price is None or prices.list_price or len(amounts) < 2:
        return prices
    stated = {
        int(one or other) for one, other in _PERCENTAGE.findall(row.tile.text.string, row.tile.start, row.tile.end)
    }
    for other in amounts if stated else ():
        low, high = sorted((price, other), key=lambda amount: amount.value)
        may_be_lower = other is high or label_of(page, other) is Label.PRICE
        if low.value and may_be_lower and is_reduction(high, low) and not is_hidden(page, other.element):
            reduction = 100 * (1 - low.value / high.value)
            if any(abs(reduction - percent) < 1 for percent in stated) and label_of(page, high) is not Label.UNIT:
                return Prices(low, high)
    return prices


def _with_tax(page: Page, chosen: list[Prices]) -> list[Prices]:
    """Two unexplained amounts that differ by a rate of tax in every tile are the net and the gross price."""
    rates = Counter(
        round(100 * (was.value / price.value - 1), 0)
        for price, was in chosen
        if price and was and label_of(page, was) is Label.PRICE
    )
    rate, count = rates.most_common(1)[0] if rates else (Decimal(0), 0)
    if rate not in _TAX_RATES or count < max(3, 0.9 * sum(prices.price is not None for prices in chosen)):
        return chosen
    return [Prices(was) if was and label_of(page, was) is Label.PRICE else Prices(price, was) for price, was in chosen]
