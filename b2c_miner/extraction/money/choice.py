"""Which of one offer's amounts is the price, and which the price before a reduction."""

from collections.abc import Sequence
from typing import NamedTuple

from b2c_miner.extraction.money.amounts import Amount
from b2c_miner.extraction.money.labels import Label, is_stated_price, label_of
from b2c_miner.extraction.page import Page
from b2c_miner.extraction.styles import is_hidden, is_struck

_MAX_GAP_IN_A_PAIR = 24
_MAX_REDUCTION = 12
"""A was-price more than this many times the price is something else."""

# When nothing is plainly the price, the only amount shown usually is: a "regular price" with no sale, or a price per kg.
_STAND_INS = (Label.NET, Label.WAS, Label.UNIT, Label.CONDITIONAL)


class Prices(NamedTuple):
    price: Amount | None = None
    list_price: Amount | None = None


def choose_prices(page: Page, amounts: Sequence[Amount]) -> Prices:
    """`amounts` are those of one tile or buy box, in page order."""
    amounts = [amount for amount in amounts if amount.value]
    amounts = [amount for amount in amounts if amount.symbol] or amounts
    if len(amounts) > 1:
        amounts = [amount for amount in amounts if not is_hidden(page, amount.element)] or amounts
    labelled: dict[Label, list[Amount]] = {}
    for amount in amounts:
        labelled.setdefault(label_of(page, amount), []).append(amount)
    plain, former = labelled.get(Label.PRICE, []), labelled.get(Label.WAS, [])
    if not plain:
        plain = next((labelled[label] for label in _STAND_INS if label in labelled), [])
        plain = [amount for amount in plain if not is_struck(page, amount.element)] or plain
    if not plain:
        return Prices()
    # A screen reader's copy of the was-price carries no label of its own.
    plain = [amount for amount in plain if all(amount.value != was.value for was in former)] or plain
    price = plain[0]
    if rival := _rival(page, price, plain, bool(former)):
        price, higher = sorted((price, rival), key=lambda amount: amount.value)
        former = [higher]
    return Prices(price, next((was for was in former if is_reduction(was, price)), None))


def is_reduction(was: Amount, price: Amount) -> bool:
    return price.value < was.value <= price.value * _MAX_REDUCTION


def _rival(page: Page, first: Amount, plain: list[Amount], has_was: bool) -> Amount | None:
    """Two prices side by side with nothing said of them are the old and the new, whose stylesheet we cannot see."""
    second = next((amount for amount in plain if amount.value != first.value), None)
    if second is None or has_was or second.symbol != first.symbol:
        return None
    last_copy = plain[plain.index(second) - 1]
    low, high = sorted((first, second), key=lambda amount: amount.value)
    if second.start - last_copy.end > _MAX_GAP_IN_A_PAIR or not is_reduction(high, low):
        return None
    return None if is_stated_price(page, high) and not is_stated_price(page, low) else second
