"""What keeps a wrapper's record from being worse than the general extractor's.

A place in the template gives no variants and no stock that only a button's state shows, so the wrapper asks the
general readers for the fields that it could not locate, and for a second opinion on the price.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from b2c_miner.extraction.detail import READERS
from b2c_miner.extraction.fields.price import price_options, read_currency
from b2c_miner.extraction.fields.specs import read_specs
from b2c_miner.extraction.page import Page
from b2c_miner.extraction.patterns import label_stem
from b2c_miner.extraction.verticals import read_record
from b2c_miner.extraction.wrappers.document import RECORD_FIELDS, Wrapper
from b2c_miner.extraction.wrappers.reading import Reading
from b2c_miner.record import PRODUCT, Record

MONEY = ("price", "list_price", "currency", "currency_assumed")
# Identity and history rest on these, and a small sample may well have none of them.
_ALWAYS = ("price", "list_price", "availability", "variants", "condition", "brand", "sku", "gtin", "mpn", "description")
# One place seldom holds all of these: a description gains a paragraph, and stock shows in a button's state.
_CHECKED = ("price", "availability", "description", "image")
_MOSTLY_INTACT = 0.75


def fields_to_ask(wrapper: Wrapper, records: Sequence[Record]) -> tuple[str, ...]:
    """`records` are the general extractor's, of the sampled pages."""
    located = {field.name for field in wrapper.fields if field.is_trusted} - {*_CHECKED}
    seen = {name for record in records for name in READERS if has(record, name)}
    return tuple(name for name in READERS if name not in located and (name in seen or name in _ALWAYS))


def has(record: Record, name: str) -> bool:
    return getattr(record, name) not in (None, ())


def completed(reading: Reading, own: Record) -> Record:
    wrapper = reading.wrapper
    general = _general_record(reading, own)
    overruling = {field.name for field in wrapper.fields if field.pinned}
    kept = {name for name in READERS if has(own, name) and (name in overruling or not has(general, name))} - {*MONEY}
    kept |= {field.name for field in wrapper.fields if field.is_trusted and field.name not in (*wrapper.asks, *MONEY)}
    kept = {name for name in kept if name in READERS and has(own, name)}
    if "price" in overruling or _price_stands(reading, own, general):
        kept |= {*MONEY}
    changes: dict[str, Any] = {name: getattr(own, name) for name in kept}
    if own.price == general.price and "list_price" not in overruling:
        changes["list_price"] = general.list_price
    attributes = _merged_attributes(wrapper, own, general)
    taken = (name for name in own.sources if name in kept or own.attributes.get(name, "") == attributes.get(name))
    sources = {**general.sources, **{name: own.sources[name] for name in taken}}
    return replace(general, **changes, attributes=attributes, sources=sources, confidence=own.confidence)


def is_price_in_doubt(reading: Reading, own: Record) -> bool:
    """A redesign can leave some other amount where the price was. It then words the box anew, or moves more."""
    if reading.price_box is None or reading.has_familiar_price:
        return False
    return own.price is None or reading.intactness < _MOSTLY_INTACT


def with_general_price(page: Page, own: Record) -> Record:
    found = {name: READERS[name](page) for name in ("price", "list_price")}
    values: dict[str, Any] = {name: option and option.value for name, option in found.items()}
    sources = {name: source for name, source in own.sources.items() if name not in found}
    sources |= {name: option.source for name, option in found.items() if option}
    currency = read_currency(page)
    return replace(own, **values, currency=currency.code, currency_assumed=currency.assumed, sources=sources)


def _general_record(reading: Reading, own: Record) -> Record:
    page, wrapper = reading.page, reading.wrapper
    if wrapper.record_class != PRODUCT:
        return read_record(page) or own
    lacking = (field.name for field in wrapper.fields if field.name in READERS and not has(own, field.name))
    found = {name: option for name in (*wrapper.asks, *lacking) if (option := READERS[name](page))}
    specs, currency = read_specs(page), read_currency(page)
    return Record(
        **{name: option.value for name, option in found.items()},
        url=own.url,
        currency=currency.code,
        currency_assumed=currency.assumed,
        attributes={name: option.value for name, option in specs.items()},
        sources={name: option.source for name, option in (specs | found).items()},
    )


def _price_stands(reading: Reading, own: Record, general: Record) -> bool:
    """Against the general extractor, only on a page that is just like the sampled ones, and never against markup."""
    if own.price is None or own.price == general.price:
        return own.price is not None
    is_stated = any(option.value.shown is None for option in price_options(reading.page))
    return not is_stated and reading.intactness == 1 and reading.has_familiar_price


def _merged_attributes(wrapper: Wrapper, own: Record, general: Record) -> dict[str, str]:
    """A field that is switched off or renamed takes the general extractor's row of the same label with it."""
    edited = [field for field in wrapper.fields if field.pinned]
    replaced = {label_stem(one.label) for field in edited for one in field.locators if one.label}
    replaced |= {label_stem(field.name) for field in edited if field.name not in RECORD_FIELDS}
    attributes = {name: text for name, text in general.attributes.items() if label_stem(name) not in replaced}
    known = set(map(label_stem, attributes))
    return attributes | {name: text for name, text in own.attributes.items() if label_stem(name) not in known}
