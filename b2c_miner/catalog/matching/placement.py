"""Which product an offer belongs to, given the products that it might."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from b2c_miner.catalog.matching.keys import code_keys
from b2c_miner.catalog.matching.verdict import BY_MPN, DOUBTFUL, MERGE, REVIEW, Verdict, by_rules, by_wording
from b2c_miner.catalog.members import Member

MOST_READ = 3
"""The model is the costly step. It reads this many products, those worded most alike, and the closest offer of each."""
CLEAR_LEAD = 4.0
"""Of two products that exclude each other, the better must have odds this many times the other's."""

TWICE_IN_ONE_SHOP = Verdict(0.0, "that shop lists it separately", barred=True)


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
        if any(verdict.probability == 0 for verdict in self.objections.values() if verdict is not TWICE_IN_ONE_SHOP):
            return False
        if self.is_by_code:
            # A part number that two barcodes share does not make them one.
            return self.verdict.probability > BY_MPN or not any(map(_has_gtin_or_mpn, self._contradicting))
        return self.verdict.probability >= MERGE and not self.objections

    @property
    def _contradicting(self) -> list[Member]:
        return [member for member, why in self.objections.items() if why is not TWICE_IN_ONE_SHOP and not member.pinned]


@dataclass(frozen=True, slots=True)
class Placement:
    fit: Fit | None = None
    """None: it is a product of its own."""
    doubts: list[tuple[Member, Verdict]] = field(default_factory=list)
    """For the review queue."""
    unsettled: set[Member] = field(default_factory=set)
    """Offers that might be placed otherwise now. Placing them again makes the outcome independent of crawl order."""


def place(offer: Member, candidates: Mapping[int, Sequence[Member]]) -> Placement:
    fits = sorted(_fits(offer, candidates), key=lambda fit: (-fit.verdict.probability, fit.product_id))
    matches = [fit for fit in fits if fit.is_match]
    alike = [fit for fit in matches if fit is matches[0] or _are_compatible(fit, matches[0])]
    rivals = [fit for fit in matches if fit not in alike]
    if rivals and not matches[0].is_by_code and _odds(matches[0]) < CLEAR_LEAD * _odds(rivals[0]):
        reason = "similar wording, but to several products"
        return Placement(doubts=[(fit.closest, Verdict(fit.verdict.probability, reason)) for fit in matches])

    # Products that turn out to be one gather in the oldest, unless an administrator has fixed another.
    chosen = min(alike, key=lambda fit: (not any(one.pinned for one in fit.members), fit.product_id), default=None)
    unsettled = {member for fit in alike if fit is not chosen for member in fit.members}
    unsettled |= {fit.closest for fit in fits if fit not in alike and fit.verdict.probability >= MERGE}
    if chosen:
        return Placement(chosen, unsettled=unsettled | set(chosen.objections))
    return Placement(doubts=[doubt for fit in fits[:3] if (doubt := _doubt(offer, fit))], unsettled=unsettled)


def _fits(offer: Member, candidates: Mapping[int, Sequence[Member]]) -> Iterator[Fit]:
    overlaps = {member: _overlap(offer, member) for members in candidates.values() for member in members}
    ranked = {key: sorted(members, key=lambda one: -overlaps[one]) for key, members in candidates.items() if members}
    codes = code_keys(offer)
    unread = MOST_READ
    for product_id, members in sorted(ranked.items(), key=lambda item: (-overlaps[item[1][0]], item[0])):
        is_current = product_id == offer.product_id
        if not (unread > 0 or is_current or any(codes & code_keys(member) for member in members)):
            continue
        verdicts = {member: verdict for member in members if (verdict := _by_rules(offer, member))}
        objections = {member: verdict for member, verdict in verdicts.items() if verdict.barred}
        if not any(verdict.probability >= BY_MPN for verdict in verdicts.values()):
            for member in islice((member for member in members if member not in verdicts), 1):
                verdicts[member] = by_wording(offer.profile, member.profile)
                unread -= not objections
        closest = max(verdicts, key=lambda member: verdicts[member].probability)
        yield Fit(product_id, members, closest, verdicts[closest], objections)


def _by_rules(offer: Member, other: Member) -> Verdict | None:
    if other.id in offer.apart:
        return Verdict(0.0, "an administrator keeps them apart", barred=True)
    if offer.listing_id == other.listing_id:
        if offer.record.variant == other.record.variant:
            return Verdict(1.0, "same listing")
        return Verdict(0.0, "another variant of one listing", barred=True)
    verdict = by_rules(offer.profile, other.profile)
    if offer.site_id != other.site_id:
        return verdict
    if offer.record.sku and (offer.record.sku, offer.profile.squashed) == (other.record.sku, other.profile.squashed):
        return verdict or Verdict(BY_MPN, "same shop, SKU and title")
    return verdict or (None if offer.is_delisted or other.is_delisted else TWICE_IN_ONE_SHOP)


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


def _has_gtin_or_mpn(member: Member) -> bool:
    return bool(member.profile.gtin or member.profile.mpn)


def _overlap(offer: Member, other: Member) -> float:
    ours, theirs = offer.profile.atoms, other.profile.atoms
    return len(ours & theirs) / (len(ours | theirs) or 1)


def _odds(fit: Fit) -> float:
    return fit.verdict.probability / (1.001 - fit.verdict.probability)
