"""Which product an offer belongs to, given the products that it might."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from b2c_miner.catalog.matching.keys import likeness
from b2c_miner.catalog.matching.verdict import (
    BY_MPN,
    BY_TITLE,
    DIFFERENT,
    DOUBTFUL,
    MERGE,
    NEVER,
    REVIEW,
    Verdict,
    by_rules,
    by_wording,
)
from b2c_miner.catalog.members import Member

CLEAR_LEAD = 4.0
"""Of two products that exclude each other, the better must have odds this many times the other's."""

AMBIGUOUS = "similar wording, but to several products"
TWICE_IN_ONE_SHOP = Verdict(DIFFERENT, "that shop lists it separately", barred=True)


@dataclass(frozen=True, slots=True)
class Fit:
    """How an offer compares with one product."""

    product_id: int
    members: Sequence[Member]
    closest: Member
    verdict: Verdict
    objections: Mapping[Member, Verdict]

    @property
    def is_by_code(self) -> bool:
        return self.verdict.probability >= BY_MPN

    @property
    def is_match(self) -> bool:
        against = {objection.probability for objection in self.objections.values()}
        if NEVER in against:
            return False
        if self.is_by_code:
            # A part number that two variants share does not say which of them this is.
            return self.verdict.probability > BY_MPN or DOUBTFUL not in against
        return self.verdict.probability >= MERGE and not against and not self.closest.is_ambiguous

    def clearly_beats(self, rival: "Fit") -> bool:
        ours, theirs = self.verdict.probability, rival.verdict.probability
        if self.is_by_code or ours == BY_TITLE > theirs:
            return True
        return ours / (1 - ours) >= CLEAR_LEAD * theirs / (1 - theirs)


@dataclass(frozen=True, slots=True)
class Placement:
    fit: Fit | None = None
    """None: it is a product of its own."""
    doubts: list[tuple[Member, Verdict]] = field(default_factory=list)
    """For the review queue."""
    unsettled: set[Member] = field(default_factory=set)
    """Offers that might be placed otherwise now. Placing them again makes the outcome independent of crawl order."""
    is_ambiguous: bool = False


def place(offer: Member, candidates: Mapping[int, Sequence[Member]]) -> Placement:
    fits = [_fit(offer, product_id, members) for product_id, members in candidates.items() if members]
    fits.sort(key=lambda fit: (-fit.verdict.probability, fit.product_id))
    matches = [fit for fit in fits if fit.is_match]
    alike = [fit for fit in matches if fit is matches[0] or _are_compatible(fit, matches[0])]
    rivals = [fit for fit in matches if fit not in alike]
    if rivals and not matches[0].clearly_beats(rivals[0]):
        doubts = [(fit.closest, Verdict(fit.verdict.probability, AMBIGUOUS)) for fit in matches]
        return Placement(doubts=doubts, is_ambiguous=True)

    # Products that turn out to be one gather in the oldest, unless an administrator has fixed another.
    chosen = min(alike, key=lambda fit: (not any(one.pinned for one in fit.members), fit.product_id), default=None)
    unsettled = {member for fit in alike if fit is not chosen for member in fit.members}
    unsettled |= {fit.closest for fit in fits if fit not in alike and fit.verdict.probability >= MERGE}
    if chosen:
        return Placement(chosen, unsettled=unsettled | set(chosen.objections))
    return Placement(doubts=[doubt for fit in fits[:3] if (doubt := _doubt(offer, fit))], unsettled=unsettled)


def _fit(offer: Member, product_id: int, members: Sequence[Member]) -> Fit:
    verdicts = {member: verdict for member in members if (verdict := _by_rules(offer, member))}
    objections = {member: verdict for member, verdict in verdicts.items() if verdict.barred}
    unruled = [member for member in members if member not in verdicts]
    if unruled and len(objections) == len(verdicts):
        # The model is the costly step, so it reads only the offer that is worded most alike.
        nearest = max(unruled, key=lambda member: likeness(offer.profile.title, member.profile.title))
        verdicts[nearest] = by_wording(offer.profile, nearest.profile)
    closest = max(verdicts, key=lambda member: verdicts[member].probability)
    return Fit(product_id, members, closest, verdicts[closest], objections)


def _by_rules(offer: Member, other: Member) -> Verdict | None:
    if other.id in offer.apart:
        return Verdict(NEVER, "an administrator keeps them apart", barred=True)
    if offer.listing_id == other.listing_id:
        if offer.record.variant == other.record.variant:
            return Verdict(1.0, "same listing")
        return Verdict(NEVER, "another variant of one listing", barred=True)
    verdict = by_rules(offer.profile, other.profile)
    if offer.site_id != other.site_id:
        return verdict
    if offer.record.sku and (offer.record.sku, offer.profile.squashed) == (other.record.sku, other.profile.squashed):
        return verdict or Verdict(BY_MPN, "same shop, SKU and title")
    # A shop does list one product twice when it sells it both new and refurbished.
    is_twice = offer.condition == other.condition and not offer.is_delisted and not other.is_delisted
    return verdict or (TWICE_IN_ONE_SHOP if is_twice else None)


def _are_compatible(one: Fit, other: Fit) -> bool:
    verdicts = (_by_rules(ours, theirs) for ours in one.members for theirs in other.members)
    by_codes = one.is_by_code and other.is_by_code
    return not any(each and each.barred and not (by_codes and each is TWICE_IN_ONE_SHOP) for each in verdicts)


def _doubt(offer: Member, fit: Fit) -> tuple[Member, Verdict] | None:
    if fit.verdict.probability < REVIEW or any(member.id in offer.apart for member in fit.members):
        return None
    if fit.verdict.barred or not fit.objections:
        return fit.closest, fit.verdict
    if all(objection is TWICE_IN_ONE_SHOP for objection in fit.objections.values()):
        return fit.closest, Verdict(DOUBTFUL, f"{fit.verdict.reason}, but {TWICE_IN_ONE_SHOP.reason}")
    return None
