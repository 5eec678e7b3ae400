import pytest

LAPTOPS = {"zen", "pav", "lat"}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("laptop", LAPTOPS),
        ("NOTEBOOKS", LAPTOPS),
        ("computers", {*LAPTOPS, "bag"}),
        ("laptop bag", {"bag"}),
        ('"laptop"', {*LAPTOPS, "bag"}),
        ("hewlett packard", {"pav"}),
        ("used Benz", {"c200"}),
        ("second-hand cars", {"c200", "skoda"}),
        ("benz -used", {"eqa"}),
        ("skoda", {"skoda"}),
        ("creme", {"wide"}),
        ("grey microwave", {"edge"}),
        ("dell and hp laptops", {"lat", "pav"}),
        ("zenwave or pavo", {"zen", "pav"}),
        ("laptop -dell", {"zen", "pav"}),
        ("i7 4510u", {"pav"}),
        ("zw13", {"zen"}),
        ('"lattice 14"', {"lat"}),
        ('"14 lattice"', set()),
        ("15.6 inch laptop", {"pav"}),
        ("laptop 16GB RAM", {"pav", "lat"}),
        ("RAM 8GB screen 13.3in", {"zen"}),
        ('Zenwave: Asus 13.3 " laptop', {"zen"}),
        ("walmart microwave", {"slim"}),
        ("laptops from byte barn", {"zen", "lat"}),
        ("laptops at Byte Barn in stock", {"lat"}),
        ("xylophone", set()),
    ],
)
def test_plain_words_just_work(market, query, expected):
    assert set(market.found(query)) == expected


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("labtop", "laptop"),
        ("zenwvae", "zenwave"),
        ("dlel", "dell"),
        ("micorwvae", "microwave"),
        ("latti", "lattice"),
        ("xenwave", "zenwave"),
    ],
)
def test_a_typo_is_corrected_and_the_correction_is_told(market, typed, meant):
    assert market.found(typed) == market.found(meant) != []
    assert f"“{meant}”" in market.search.results(typed).notes[0]


@pytest.mark.parametrize("query", ["4511u", '"zenwvae"'])
def test_codes_and_quoted_words_are_never_corrected(market, query):
    assert market.found(query) == []


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("width<50cm", {"slim"}),
        ("width <= 0.5 m", {"slim", "edge"}),
        ("width>20in", {"wide"}),
        ("a microwave under 50 cm wide", {"slim"}),
        ("microwave width under 500mm", {"slim"}),
        ("microwave wider than 50cm", {"wide"}),
        ("screen:13..14in", {"zen", "lat"}),
        ("screen:34..40 cm", {"pav", "lat"}),
        ("screen:14..", {"pav", "lat"}),
        ("display:15.6", {"pav"}),
        ('"screen size":..13.5"', {"zen"}),
        ("laptop under 2kg", {"zen", "lat"}),
        ("capacity>=25l", {"edge", "wide"}),
        ("memory:8,32", {"zen"}),
        ("year:2013..2014", {"zen", "pav"}),
        ("mileage<60k", {"c200", "eqa"}),
        ("cars under 20k", {"skoda"}),
        ("cpu:i5,ryzen", {"zen", "lat"}),
        ("cpu:i", {"zen", "pav"}),
        ("cpu:inte", set()),
        ("cpu=i5", set()),
        ("make:benz", {"c200", "eqa"}),
        ("brand=skoda", {"skoda"}),
        ("brand:skoda", {"skoda"}),
        ("microwave colour!=white", {"edge", "wide"}),
        ("touchscreen:yes", {"pav"}),
        ("laptop -touchscreen:yes", {"zen", "lat"}),
        ("touchscreen:*", {"zen", "pav"}),
        ("release_date:2024-03", {"lat"}),
        ("release_date>2024", set()),
        ("category:notebooks", LAPTOPS),
        ("category:kitchen,cars -class:car", {"slim", "edge", "wide"}),
        ("class:cars condition:pre-owned", {"c200", "skoda"}),
        ("store:staples.example", {"zen", "pav", "edge"}),
        ("gtin:012345678905", {"zen"}),
        ("mpn:pv15-7700", {"pav"}),
        ("shops>=2", {"zen", "pav"}),
        ("discount>=20", {"zen"}),
        ("discount over 15%", {"zen"}),
        ("shipping:0", {"zen"}),
        ("stock:out", {"zen"}),
        ("laptop between 450 and 550", {"pav"}),
        ("laptop asof:2014-02-01", {"zen"}),
        ("asof:2013-06", set()),
    ],
)
def test_any_field_filters_in_any_unit(market, query, expected):
    assert set(market.found(query)) == expected


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("zenwave", ("Walmart", 380, "USD")),
        ("zenwave -store:walmart", ("Staples", 420, "USD")),
        ("zenwave price>400", ("Staples", 420, "USD")),
        ("zenwave store:bytebarn", ("Byte Barn", 350, "USD")),
        ("zenwave currency:EUR", ("Kaufhof", 300, "EUR")),
        ("zenwave asof:2014-01-15", ("Staples", 900, "USD")),
        ("zenwave asof:2014-02-08", ("Walmart", 800, "USD")),
        ("zenwave during:2014 rows:products", ("Staples", 720, "USD")),
    ],
)
def test_a_product_appears_once_with_the_best_payable_price_that_the_query_allows(market, query, best):
    assert market.rows(query, "store", "price", "currency") == [best]


def test_a_delisted_offer_is_neither_a_price_nor_a_shop(market):
    assert market.rows("lattice", "store", "shops") == [("Byte Barn", 1)]
    assert market.rows("lattice rows:offers", "store") == [("Byte Barn",)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("laptop", ["zen", "pav", "lat"]),
        ("laptop sort:-price", ["lat", "pav", "zen"]),
        ("laptop sort:-memory,weight", ["lat", "pav", "zen"]),
        ("laptop sort:-screen limit:2", ["pav", "lat"]),
        ("cheapest cars", ["skoda", "c200", "eqa"]),
        ("microwave sort:price", ["wide", "slim", "edge"]),
        ("microwave sort:-price", ["wide", "edge", "slim"]),
    ],
)
def test_results_come_in_the_order_asked_for_and_a_currency_at_a_time(market, query, expected):
    assert market.found(query) == expected


def test_chosen_columns_hold_typed_values(market):
    assert market.rows("pavo show:make,screen,weight,touchscreen", "brand", "screen", "weight", "touchscreen") == [
        ("HP", pytest.approx(15.6, abs=0.01), 2.3, True)
    ]
    assert market.rows("zenwave rows:offers store:walmart,staples show:shipping,total", "shipping", "total") == [
        (5, 385),
        (0, 420),
    ]


@pytest.mark.parametrize(
    "title",
    ["Night Owls: Second Flight", "Dryfoot Boots, up to 100% dry", "Snug Nappies, Sizes: N-5", "Vitamin A Drops"],
)
def test_a_pasted_title_finds_its_product(empty_market, title):
    market = empty_market
    market.store(
        market.sighting("Walmart", "it", "5", title=title),
        market.sighting("Walmart", "b", "5", title="Vitamin B Drops"),
    )
    assert market.found(title) == ["it"]


def test_an_empty_answer_names_the_words_that_nothing_has(market):
    notes = ["No product mentions “Bestbuy”."]
    assert market.search.results("dell laptop from Bestbuy").notes == market.search.table("hp Bestbuy").notes == notes


def test_without_leaves_a_word_out_unless_a_title_says_just_that(empty_market):
    market = empty_market
    market.store(
        market.sighting("Walmart", "zen", "9", title="Zenwave without OS"), market.sighting("Walmart", "pav", "9")
    )
    assert (market.found("without OS"), market.found("without zenwave")) == (["zen"], ["pav"])


def test_a_table_shows_the_field_that_it_is_sorted_by(market):
    assert market.rows("heaviest laptop", "weight") == [(2.3,), (1.6,), (1.2,)]
