"""What a site asks for an item on a given day. The same day always gives the same answer."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from random import Random

from b2c_miner.demo.catalogue import Item, Profile
from b2c_miner.record import PRODUCT, Role

REPRICING_DAYS = 21
SEASONS = {1: 0.96, 4: 1.02, 5: 1.03, 8: 0.97, 11: 0.93, 12: 0.98}
SALE_CHANCE = 0.15
SALE_FACTOR = 0.88
SOLD_OUT_CHANCE = 0.08


@dataclass(frozen=True, slots=True)
class Terms:
    price: Decimal
    was: Decimal | None = None
    in_stock: bool = True


def terms(profile: Profile, item: Item, day: date) -> Terms:
    if profile.role is not Role.RETAILER:
        return Terms(Decimal(f"{item.facts['price']}.00"))

    # Each offer is repriced on a day of its own, so any week sees some prices move and most stay.
    offer = f"{profile.key}/{item.number}"
    repriced = day.toordinal() - (day.toordinal() + Random(offer).randrange(REPRICING_DAYS)) % REPRICING_DAYS
    dice = Random(f"{offer}/{repriced}")
    season = SEASONS.get(date.fromordinal(repriced).month, 1.0)
    usual = item.facts["price"] * profile.margin * season * dice.uniform(0.96, 1.03)
    if profile.pattern != PRODUCT:
        return Terms(_ticket(round(usual, -2), profile))
    in_stock = dice.random() > SOLD_OUT_CHANCE
    if dice.random() < SALE_CHANCE:
        return Terms(_ticket(usual * SALE_FACTOR, profile), _ticket(usual, profile), in_stock)
    return Terms(_ticket(usual, profile), None, in_stock)


def _ticket(amount: float, profile: Profile) -> Decimal:
    return Decimal(f"{int(amount)}.{profile.cents}")
