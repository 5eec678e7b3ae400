"""The four questions, asked of what the demo crawled, and checked against what its shops really showed."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from dateutil.relativedelta import relativedelta

from b2c_miner.demo.catalogue import items, profiles
from b2c_miner.demo.market import terms
from b2c_miner.demo.past import DAYS_BETWEEN_CAPTURES
from b2c_miner.search import Search
from b2c_miner.storage.database import Database

THIS_MONTH = datetime.now(UTC).date().replace(day=1)


@pytest.fixture
def search(demo_database_url):
    with closing(Database(demo_database_url)) as database:
        yield Search(database, seconds=60)


def rows(table, *names):
    return [tuple(row[table.names.index(name)] for name in names) for row in table.rows]


def captures_holding(start, end):
    """The days of the archived pages whose prices held at some time from `start` up to `end`."""
    days = (start + timedelta(days=offset) for offset in range(-DAYS_BETWEEN_CAPTURES, (end - start).days))
    return [day for day in days if day.toordinal() % DAYS_BETWEEN_CAPTURES == 0]


def test_all_laptop_prices_from_two_shops_between_two_dates(search):
    start, end = THIS_MONTH - relativedelta(months=8), THIS_MONTH - relativedelta(months=4)
    last = end - timedelta(days=1)
    table = search.table(f"laptop store:brightcart,ohmstead during:{start}..{last} show:brand,type,screen,cpu,year")
    found = rows(table, "store", "price", "brand", "type", "screen", "cpu", "year")
    assert {(*row[:4], round(row[4], 1), *row[5:]) for row in found} == {
        (
            shop.name,
            terms(shop, item, day).price,
            *(item.facts[name] for name in ("brand", "type", "inches", "cpu", "year")),
        )
        for shop in (profiles()["brightcart"], profiles()["ohmstead"])
        for item in items()
        if item.kind == "laptop" and shop.carries(item)
        for day in captures_holding(start, end)
    }


@pytest.mark.parametrize("query", ["a microwave under 50 cm wide", "microwave width<50cm"])
def test_a_microwave_under_50_cm_wide(search, query):
    narrow = [item.facts for item in items() if item.kind == "microwave" and item.facts["width"] < 50]
    found = rows(search.table(f"{query} show:brand,colour,width"), "brand", "colour", "width")
    assert sorted((brand, colour, round(width, 1)) for brand, colour, width in found) == sorted(
        (facts["brand"], facts["colour"], facts["width"]) for facts in narrow
    )


def test_used_benz(search):
    assert sorted(rows(search.table("used Benz"), "title")) == [
        ("2019 Mercedes-Benz E 220 d Estate",),
        ("2020 Mercedes-Benz C 200 Saloon",),
        ("2021 Mercedes-Benz A 180 Hatchback",),
        ("2022 Mercedes-Benz GLC 300 SUV",),
    ]


def test_which_shop_was_cheapest_month_by_month(search):
    [item] = (item for item in items() if item.facts.get("mpn") == "NT16-322TG")
    shops = [
        profiles()[key] for key in ("norvane", "brightcart", "ohmstead", "pennywatt") if profiles()[key].carries(item)
    ]
    table = search.table("which shop was cheapest for the Norvane Atelier 16, month by month?")
    answers = {month: (store, price) for month, store, price in rows(table, "month", "cheapest(store)", "min(price)")}
    assert len(answers) >= 12
    for start in (THIS_MONTH - relativedelta(months=back) for back in range(2, 11)):
        days = captures_holding(start, start + relativedelta(months=1))
        asked = [(terms(shop, item, day), shop.name) for shop in shops for day in days]
        price, store = min((each.price, store) for each, store in asked if each.in_stock)
        assert answers[f"{start:%Y-%m}"] == (store, price)


def test_every_offer_is_found_by_its_own_title(search):
    with search.database.transaction() as cursor:
        cursor.execute("SELECT DISTINCT title, product_id FROM aggregate.offers")
        offers = cursor.fetchall()
    assert [title for title, product_id in offers if product_id not in search.table(title).product_ids] == []
