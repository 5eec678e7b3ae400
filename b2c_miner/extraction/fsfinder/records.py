"""Read a series of tiles as records."""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean

from b2c_miner.extraction.fsfinder.addresses import read_links, read_pictures
from b2c_miner.extraction.fsfinder.cells import Grid, Row
from b2c_miner.extraction.fsfinder.columns import read_columns, side_amounts
from b2c_miner.extraction.fsfinder.known import known_fields
from b2c_miner.extraction.fsfinder.prices import read_prices
from b2c_miner.extraction.fsfinder.tiles import Tile
from b2c_miner.extraction.fsfinder.titles import Title, read_titles
from b2c_miner.extraction.money import Prices, currency_of
from b2c_miner.extraction.page import Page
from b2c_miner.record import Record, Source

VISIBLE = "visible"


@dataclass(slots=True)
class _Reading:
    row: Row
    title: Title
    prices: Prices
    url: str | None
    image: str | None
    likeness: float = 1.0
    """The share of the list's usual columns that the tile has."""


def read_records(page: Page, tiles: list[Tile], *, priced: bool) -> list[Record]:
    grid = Grid(page, tiles, priced=priced)
    titles = read_titles(grid)
    links = read_links(tiles, titles)
    pictures = read_pictures(page, tiles, titles, links)
    prices = read_prices(page, grid.rows, titles) if priced else [Prices()] * len(tiles)
    readings = [
        _Reading(row, title, price, page.absolute(link), image)
        for row, title, price, link, image in zip(grid.rows, titles, prices, links, pictures, strict=True)
        if title
    ]
    readings = _without_repeats(_members(readings, priced=priced))
    extras = read_columns(grid, [(one.row, one.title.cells) for one in readings])
    return [_record(page, reading, extra, priced=priced) for reading, extra in zip(readings, extras, strict=True)]


def _members(readings: list[_Reading], *, priced: bool) -> list[_Reading]:
    """Without the banners, category tiles and toolbars that stand among the records."""
    models = [one for one in readings if one.prices.price] if priced else readings
    if not models:
        return []
    counts = Counter(key for one in models for key in _keys(one))
    usual = {key for key, count in counts.items() if 2 * count > len(models)}
    title_keys = {one.title.cells[0].slot.key for one in models if one.title.cells}
    linked, pictured = fmean(bool(one.url) for one in models), fmean(bool(one.image) for one in models)
    members = []
    for one in readings:
        one.likeness = len(usual & _keys(one)) / len(usual) if usual else 1.0
        is_linked, is_pictured = bool(one.url) or linked < 0.7, bool(one.image) or pictured < 0.7
        if one.prices.price:
            belongs = one.likeness + is_linked + is_pictured + (one.title.fit > 0.3) > 2.1
        else:
            is_titled_alike = bool(one.title.cells) and one.title.cells[0].slot.key in title_keys
            belongs = is_linked and is_titled_alike and one.likeness >= 0.4
        if belongs:
            members.append(one)
    return members


def _keys(reading: _Reading) -> set[str]:
    return {cell.slot.key for cell in reading.row.cells if not cell.has_amount}


def _without_repeats(readings: list[_Reading]) -> list[_Reading]:
    """A list may be there twice, as a grid and as rows, and a carousel repeats its ends."""
    distinct: dict[object, _Reading] = {}
    for one in readings:
        price = one.prices.price
        distinct.setdefault((one.url or one.image, one.title.text, price and price.value), one)
    return list(distinct.values())


def _record(page: Page, reading: _Reading, columns: dict[str, str], *, priced: bool) -> Record:
    price, was = reading.prices
    title = reading.title
    shown = {"title": title.text, "price": price and price.raw, "list_price": was and was.raw}
    shown |= {"url": reading.url, "image": reading.image}
    known, raw_known, attributes = known_fields(page, reading.row, title.cells, columns)
    if price and len(reading.row.amounts) > 1:
        attributes |= side_amounts(page, reading.row, price)
    sources = {name: Source(VISIBLE, raw) for name, raw in (attributes | raw_known | shown).items() if raw}
    currency = currency_of(page, price.symbol) if price else None
    if price and currency and currency.code:
        sources["currency"] = Source(VISIBLE if price.symbol else "page", price.raw)
    signs = (title.fit, reading.likeness, bool(reading.url), bool(price and price.symbol) or not priced)
    return Record(
        record_class=page.pattern,
        title=title.text,
        price=price.value if price else None,
        list_price=was.value if was else None,
        currency=currency.code if currency else None,
        currency_assumed=bool(currency and currency.assumed),
        url=reading.url,
        image=reading.image,
        confidence=round(0.35 + 0.15 * sum(signs), 2),
        sources=sources,
        attributes=attributes,
        **known,
    )
