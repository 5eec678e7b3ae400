import csv
import io
import json
from datetime import datetime

import openpyxl

from b2c_miner.cli.output import plain

FORMULA = '=HYPERLINK("http://brill.example","Kettle")'


def test_json_has_money_as_a_string_and_times_in_iso_8601(shop, cli):
    shop.store(shop.page(0, "20.10"), shop.page(1, "20.10"))
    [row] = map(json.loads, cli("export", "history", "--format", "jsonl").stdout.splitlines())

    assert (row["store"], row["price"], row["currency"]) == ("shop.example", "20.10", "EUR")
    assert datetime.fromisoformat(row["last_seen"]) == shop.page(1).fetched_at


def test_a_crawled_title_stays_text_in_a_spreadsheet(shop, cli, tmp_path):
    shop.store(shop.page(0, "20.10", title=FORMULA))
    cli("export", "offers", "-o", tmp_path / "offers.xlsx")
    cells = {heading.value: cell for heading, cell in openpyxl.load_workbook(tmp_path / "offers.xlsx").active.columns}
    [row] = csv.DictReader(io.StringIO(cli("export", "products").stdout))

    assert (cells["title"].value, cells["title"].data_type, cells["price"].value) == (FORMULA, "s", 20.1)
    assert row["title"] == f"'{FORMULA}"


def test_a_crawled_title_stays_text_in_a_terminal():
    shown = plain("[red]Kettle\x1b[2J")
    assert (shown.plain, shown.spans) == ("[red]Kettle [2J", [])


def test_an_unknown_store_is_named_in_one_line(cli):
    done = cli("export", "offers", "--store", "nowhere", check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("Error: No site is called 'nowhere'")
