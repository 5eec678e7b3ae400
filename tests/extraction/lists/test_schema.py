import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from b2c_miner import Field, FieldType, extract
from b2c_miner.extraction.schema import signature, type_of, warehouse_table

DRILLS = [
    ("Brask Drill", "Brask", "1.4", "2024-03-01", "12", "4.5"),
    ("Volto Hammer Drill", "Volto", "2.1", "2023-11-20", "3", "3.9"),
    ("Kestrel Impact Driver", "Kestrel", "0.9", "2025-01-15", "40", "4.8"),
]


def test_a_header_row_names_the_columns():
    rows = "".join(
        f'<tr><td><a href="/d{count}">{name}</a><td>{brand}<td>{weight} kg<td>{day}<td>{count}<td>€{count}9.00'
        "<td><button>Add</button></tr>"
        for name, brand, weight, day, count, _ in DRILLS
    )
    found = extract(f"<table><tr><th>Item<th>Make<th>Weight<th>Released<th>Bits<th>Price<th></tr>{rows}</table>")
    assert signature("product", found.schema) == (
        "Product(title: text, price: money, currency: text, url: url, brand: text, "
        "weight: quantity, released: date, bits: integer)"
    )
    assert found.records[1].attributes == {"Weight": "2.1 kg", "Released": "2023-11-20", "Bits": "3"}


def test_columns_are_named_by_label_class_or_shape_and_constants_are_left_out():
    tiles = "".join(
        f'<li><a href="/d{count}"><img src="/{count}.jpg"><h3>{name}</h3></a><p class="card__vendor">{brand}</p>'
        f"<p><b>Weight:</b> {weight} kg • SKU: D-{count}</p>"
        f'<p class="card__warranty">Until {day}</p><p class="x7f">{stars}</p>'
        f'<p class="k2j">{count} sizes</p><p>Free returns</p><p>€{count}9.00</p>'
        f"<p>€{count}.50 / kg</p><button>Compare</button></li>"
        for name, brand, weight, day, count, stars in DRILLS
    )
    record = extract(f"<ul>{tiles}</ul>").records[0]
    assert (record.brand, record.sku, record.rating) == ("Brask", "D-12", Decimal("4.5"))
    assert record.attributes == {
        "Weight": "1.4 kg",
        "warranty": "Until 2024-03-01",
        "sizes": "12 sizes",
        "unit price": "€12.50",
    }


@pytest.mark.parametrize(
    ("texts", "kind"),
    [
        (["12", "1,200"], "integer"),
        (["12", "4.5"], "decimal"),
        (["€4", "12,50 €"], "money"),
        (["16 GB", '15.6"', "6 ft"], "quantity"),
        (["2024-03-01", "1 March 2024", "Mar 1, 2024", "01.03.2024"], "date"),
        (["https://shop.example/a"], "url"),
        (["https://shop.example/a.jpg?w=2"], "image"),
        (["00123", "4006381333931"], "text"),
        (["12", "many"], "text"),
    ],
)
def test_a_column_has_the_type_of_its_values(texts, kind):
    assert type_of(texts) == kind


@given(
    st.lists(st.text(max_size=80) | st.sampled_from(["time", "Time", "time 2", "storeid", '"); DROP--']), max_size=6)
)
def test_any_field_names_make_distinct_plain_columns(names):
    table = warehouse_table("product", [Field(name, FieldType.TEXT) for name in names])
    columns = [re.fullmatch(r'    "(\w+)" [a-zA-Z ]+,?', line)[1] for line in table.split("\n")[1:-1]]
    assert len(set(columns)) == len(names) + 2
    assert all(len(column.encode()) < 64 for column in columns)
