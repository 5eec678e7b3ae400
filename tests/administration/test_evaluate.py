import json

import pytest
from click.testing import CliRunner

from b2c_miner.cli import main

TILE = '<li><a href="/p/{0}"><img src="/{0}.jpg"><h3>Brill {0} kettle</h3></a><span class="price">€{1}</span></li>'
LABELS = """Kettles that we checked

Page;Page URL;Title;Price;URL;Voltage
list.html;https://shop.example/kettles;Brill red kettle;19,99 €;/p/red;
list.html;;BRILL BLUE KETTLE;25;/p/blue;230 V
list.html;;Brill black kettle;31;/p/black;
login.html
"""


@pytest.fixture
def evaluate(tmp_path):
    tiles = (TILE.format(*tile) for tile in [("red", "19.99"), ("blue", "24.00"), ("green", "29.00")])
    (tmp_path / "list.html").write_text(f"<html><body><h1>Kettles</h1><ul>{''.join(tiles)}</ul></body></html>")
    (tmp_path / "login.html").write_text("<html><body><h1>Sign in</h1></body></html>")

    def run(labels, *options):
        (tmp_path / "labels.csv").write_text(labels)
        return CliRunner().invoke(main, ["evaluate", str(tmp_path / "labels.csv"), "--format", "jsonl", *options])

    return run


def test_each_wrong_or_missing_value_and_each_invented_record_is_one_error(evaluate):
    mistakes = [tuple(json.loads(line).values())[1:] for line in evaluate(LABELS, "--mistakes").stdout.splitlines()]
    assert mistakes == [
        ("price", "25", "24.00"),
        ("voltage", "230 V", None),
        ("price", "31", None),
        ("title", "Brill black kettle", None),
        ("url", "/p/black", None),
        ("record", None, "Brill green kettle"),
    ]
    total = json.loads(evaluate(LABELS).stdout.splitlines()[-1])
    assert (total["errors_per_record"], total["field_recall"]) == (2, 0.75)
    assert total["field_precision"] == 0.6, "the picture and the currency were discovered and not labelled"


@pytest.mark.parametrize(
    ("labels", "message"),
    [("page,title\nnone.html,A\n", "line 2: there is no file"), ("title,price\nA,1\n", "'page' column")],
)
def test_bad_labels_are_refused_with_their_cause(evaluate, labels, message):
    result = evaluate(labels)
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_misread_title_is_one_error_and_a_number_is_right_however_it_is_written(evaluate):
    rows = ["Brill scarlet kettle,19.99", "Brill blue kettle,2.4E+01", "Brill green kettle,２９"]
    labels = "page,title,price\n" + "".join(f"list.html,{row}\n" for row in rows)
    assert [json.loads(line)["field"] for line in evaluate(labels, "--mistakes").stdout.splitlines()] == ["title"]
