from dataclasses import replace
from datetime import UTC, datetime, timedelta

from b2c_miner.record import PageKind
from b2c_miner.storage import archive
from b2c_miner.storage.revisits import due_pages


def due(shop, kind):
    return [
        page.url.removeprefix("https://shop.example")
        for page in due_pages(shop.database, kind, before=datetime.now(UTC))
    ]


def test_a_page_is_kept_compressed_and_reads_back_in_its_charset(shop):
    html = "<p>Bouilloire à thé</p>" * 500
    shop.store(replace(shop.page(0, "20"), body=html.encode("cp1252"), content_type="text/html; charset=windows-1252"))

    assert [page.text for page in archive.read(shop.database)] == [html]
    assert shop.rows("SELECT length(zstd) FROM crawl.bodies")[0].length < 200


def test_retention_drops_old_bodies_but_not_the_newest_or_any_price(shop):
    shop.store(shop.page(0, "20"), shop.page(1, "18"))
    with shop.database.transaction() as cursor:
        assert archive.expire(cursor, timedelta(days=7)) == 1

    assert [page.body for page in archive.read(shop.database)] == [b"<h1>18</h1>"]
    assert len(shop.history()) == 2


def test_a_page_whose_price_moves_is_revisited_sooner(shop):
    for day in range(3):
        shop.store(shop.page(day, f"2{day}"), shop.page(day, "35", at="/p/toaster"))
    moving, still = shop.rows("SELECT revisit_after FROM crawl.pages ORDER BY url")
    assert moving.revisit_after < timedelta(days=1) < still.revisit_after


def test_a_list_spares_the_visit_to_each_item_that_it_shows_unchanged(shop):
    paths = ["/p/same", "/p/cheaper", "/p/unlisted"]
    shop.store(
        shop.tiles(25, *(shop.record("20", path) for path in paths)), *(shop.page(25, "20", at=path) for path in paths)
    )
    assert due(shop, PageKind.LIST) == ["/kettles"]

    shop.store(shop.tiles(29, shop.record("20", "/p/same"), shop.record("18", "/p/cheaper")))
    assert sorted(due(shop, PageKind.DETAIL)) == ["/p/cheaper", "/p/unlisted"]
