"""The sizes, colours and other versions that one page offers, each with its own price, stock and codes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from b2c_miner.extraction import money
from b2c_miner.extraction.fields.availability import stock_of_markup, stock_of_text
from b2c_miner.extraction.fields.codes import GTIN_PROPERTIES, clean_code
from b2c_miner.extraction.fields.embedded import embedded_objects, item_of
from b2c_miner.extraction.fields.layout import layout_of
from b2c_miner.extraction.fields.options import VISIBLE, Option
from b2c_miner.extraction.fields.price import read_price
from b2c_miner.extraction.fields.stated import list_price_of, price_of, stated_on
from b2c_miner.extraction.markup import Item
from b2c_miner.extraction.markup.lenient import decode_json
from b2c_miner.extraction.page import Page
from b2c_miner.gtin import valid_gtin
from b2c_miner.record import Availability, Record

_MAX_VARIANTS = 250
_VARYING = ("color", "size", "material", "pattern")
_VARIANT_KEYS = ("variants", "variations", "skus")
_JOINTS = " -–—,/:|()"
_OPTION_WITH_PRICE = re.compile(r"(.+?)(?: [-–—] | ?\(|: )(\D{0,4}\d[\d.,' ]*\D{0,5}?)\)?")


def read_variants(page: Page) -> Option[tuple[Record, ...]] | None:
    """From the fullest source. Variants whose prices leave out the one shown are stale, or in another currency."""
    sources = [found for found in (_woocommerce(page), _stated(page), *_embedded(page)) if _are_variants(found)]
    sources = sources or [found for found in _listed(page) if _are_variants(found)]
    if not sources:
        return None
    price = read_price(page)
    sources = [one for one in sources if not price or any(v.price == price.value.value for v in one.value)]
    return max(sources, key=_fullness, default=None)


def _are_variants(found: Option[tuple[Record, ...]]) -> bool:
    """Several sellers' offers of one item have no names or codes of their own."""
    names = {variant.variant or variant.sku or variant.gtin for variant in found.value}
    return len(names - {None}) > 1


def _fullness(found: Option[tuple[Record, ...]]) -> int:
    return sum(3 * bool(v.variant) + 2 * bool(v.availability) + bool(v.list_price) + bool(v.gtin) for v in found.value)


def _gathered(method: str, variants: Iterator[Record]) -> Option[tuple[Record, ...]]:
    distinct = tuple(dict.fromkeys(islice(variants, _MAX_VARIANTS)))
    return Option(distinct, method, ", ".join(variant.variant or variant.sku or "" for variant in distinct[:10]))


def _stated(page: Page) -> Option[tuple[Record, ...]]:
    """A group's members, or else the offers of one product. Two syntaxes may list the same ones, so one is read."""
    for product in stated_on(page).products:
        offers = product.children("offers")
        members = product.children("hasVariant") or [
            inner for one in offers for inner in one.children("offers") or [one]
        ]
        if len(members) > 1:
            return _gathered(product.method, (_variant(member, product.text("name") or "") for member in members))
    return Option((), "", "")


def _embedded(page: Page) -> Iterator[Option[tuple[Record, ...]]]:
    if '"variants"' not in page.html and '"variations"' not in page.html and '"skus"' not in page.html:
        return
    for node in embedded_objects(page):
        members = next((value for key in _VARIANT_KEYS if isinstance(value := node.get(key), list)), [])
        name = item_of(node).text("name") or ""
        yield _gathered("state", (_variant(item_of(one), name) for one in members if isinstance(one, dict)))


def _woocommerce(page: Page) -> Option[tuple[Record, ...]]:
    forms = (form for form in page.root.iter("form") if form.get("data-product_variations"))
    form = next((form for form in forms if not layout_of(page).elsewhere(form)), None)
    members = None if form is None else decode_json(form.get("data-product_variations", ""))
    if form is None or not isinstance(members, list):
        return Option((), "", "")
    labels = {option.get("value"): (option.text or "").strip() for option in form.iter("option")}
    return _gathered("state", (_variation(one, labels) for one in members if isinstance(one, dict)))


def _variation(node: dict[str, Any], labels: dict[str | None, str]) -> Record:
    chosen = node["attributes"].values() if isinstance(node.get("attributes"), dict) else ()
    name = " / ".join(labels.get(slug) or slug for slug in chosen if slug and isinstance(slug, str))
    return replace(_variant(item_of(node), ""), variant=name or None)


def _listed(page: Page) -> Iterator[Option[tuple[Record, ...]]]:
    """A drop-down whose entries give their prices: "Large - $24.00"."""
    for select in islice(page.root.iter("select"), 12):
        entries = [" ".join((option.text or "").split()) for option in islice(select.iter("option"), _MAX_VARIANTS)]
        if any(map(_entry, entries[:3])) and not layout_of(page).elsewhere(select):
            yield _gathered(VISIBLE, filter(None, map(_entry, entries)))


def _entry(text: str) -> Record | None:
    name, _, last = text.rpartition(" - ")
    if name and stock_of_text(last) is Availability.OUT_OF_STOCK:
        return Record(variant=name, availability=Availability.OUT_OF_STOCK)
    match = _OPTION_WITH_PRICE.fullmatch(text[:150])
    written = money.parse_money(match[2]) if match and "+" not in match[2] else None
    return Record(variant=match[1], price=written[0]) if match and written and written[1] else None


def _variant(member: Item, product_name: str) -> Record:
    offer = next(iter(member.children("offers")), member)
    item = next(iter(member.children("itemOffered")), member)
    options = {name.title(): text for name in _VARYING if (text := item.text(name))}
    name = (item.text("name") or offer.text("name") or "").removeprefix(product_name).strip(_JOINTS)
    price, was = price_of(offer), list_price_of(offer)
    return Record(
        variant=name or " / ".join(options.values()) or None,
        price=price,
        list_price=was if was and price and was > price else None,
        availability=stock_of_markup(offer.text("availability")),
        sku=clean_code(item.text("sku") or offer.text("sku")),
        gtin=valid_gtin(item.text(*GTIN_PROPERTIES) or offer.text(*GTIN_PROPERTIES)),
        mpn=clean_code(item.text("mpn")),
        attributes=options,
    )
