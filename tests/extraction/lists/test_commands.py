import json

import pytest
from click.testing import CliRunner

from b2c_miner.cli import main
from b2c_miner.demo import serve

TILES = "".join(
    f'<li><a href="/{n}"><img src="/{n}.jpg">Lämpchen {n}\x1b[2J</a><p>Time: {n} h</p><p>${n}.50</p></li>'
    for n in (1, 2, 3)
)
PAGE = f'<html lang="en"><meta charset="windows-1252"><h1>Lamps</h1><ul>{TILES}</ul><a href="?page=2">Next</a></html>'


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "lamps.html"
    path.write_bytes(PAGE.encode("cp1252"))
    return str(path)


def run(*arguments, **options):
    return CliRunner().invoke(main, arguments, **options)


def test_extract_shows_records_schema_and_next_page_as_plain_text(saved):
    shown = run("extract", saved, "--url", "https://shop.example/lamps").stdout
    assert "Lämpchen 2" in shown
    assert "\x1b" not in shown
    assert "Kind: list, 3 records" in shown
    assert "Next page: https://shop.example/lamps?page=2" in shown
    assert "USD is assumed" in shown


def test_as_json_only_the_records_go_to_standard_output():
    result = run("extract", "-", "--format", "jsonl", "--currency", "cad", "--explain", input=PAGE.encode("cp1252"))
    records = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(one["price"], one["currency"]) for one in records] == [("1.50", "CAD"), ("2.50", "CAD"), ("3.50", "CAD")]
    assert records[0]["sources"]["price"] == {"method": "visible", "raw": "$1.50"}
    assert "3 x li" in result.stderr
    assert "right under the main heading" in result.stderr


def test_schema_prints_a_signature_or_a_table_that_postgres_accepts(saved, database):
    assert run("schema", saved).stdout == (
        "Product(title: text, price: money, currency: text, url: url, image: image, time: quantity)\n"
    )
    with database.transaction() as cursor:
        cursor.execute(run("schema", saved, "--sql").stdout)
        cursor.execute("SELECT * FROM product")
        columns = [column.name for column in cursor.description]
    assert columns == ["storeid", "time", "title", "price", "currency", "url", "image", "time_2"]


def test_an_address_is_fetched_and_a_failure_is_named():
    with serve(["brightcart"]) as web:
        site = web["brightcart"]
        offer = site.offers()[0]
        shown = run("extract", site.origin + offer.path).stdout
        assert "Kind: detail" in shown
        assert offer.title in shown
        assert "answered 404" in run("extract", f"{site.origin}/nothing").stderr


def test_a_feed_is_read_too(tmp_path):
    (tmp_path / "feed.csv").write_text("Name;Price\nOak stool;42,95 €\nPine shelf;7,50 €\n")
    assert "42.95" in run("extract", str(tmp_path / "feed.csv")).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["extract", "shop.example"], "There is no file shop.example"),
        (["extract", "."], "Cannot read ."),
        (["extract", "-", "--currency", "dollars"], "not a currency code"),
        (["extract", "-", "--pattern", "boats"], "no pattern named 'boats'"),
        (["schema", "-"], "has no records"),
    ],
)
def test_bad_input_is_named(arguments, message):
    result = run(*arguments, input="<html><p>Hello</p></html>")
    assert result.exit_code != 0
    assert message in result.stderr
