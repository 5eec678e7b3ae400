import json

import pytest

from b2c_miner.storage.catalog.decisions import DecisionError, keep_apart, merge_products, review_queue, split_offers

GTIN, OTHER_GTIN = "4009999010010", "4009999010027"


def test_a_merge_survives_later_crawls_and_draws_in_new_offers(market):
    market.sell("a/1", "Brill Kettle White", gtin=GTIN)
    market.sell("b/1", "Brill Kettle Ivory", gtin=OTHER_GTIN)
    market.do(merge_products, market.product("a/1").id, market.product("b/1").id)
    market.sell("a/1", "Brill Kettle, now in White", gtin=GTIN)
    market.sell("b/1", "Brill Kettle, now in Ivory", gtin=OTHER_GTIN)
    market.sell("c/1", "Kettle", gtin=OTHER_GTIN)
    assert market.groups() == ["a/1 b/1 c/1"]
    assert market.offer("b/1").reason == "merged by an administrator"


def test_a_split_survives_later_crawls_and_offers_that_match_both_sides(market):
    for name in ("a/1", "b/1"):
        market.sell(name, "Kettle", gtin=GTIN)
    market.do(split_offers, [market.offer("b/1").id])
    for name in ("a/1", "b/1", "c/1", "a/1"):
        market.sell(name, f"Brill Kettle {len(market.groups())}", gtin=GTIN, description=name)
    assert market.groups() == ["a/1 c/1", "b/1"]
    assert market.do(review_queue) == []


def test_a_rejected_pair_leaves_the_queue_for_good(market):
    market.sell("a/1", "Stoneware mug")
    market.sell("b/1", "Stoneware mug")
    [pair] = market.do(review_queue)
    market.do(keep_apart, pair.product_id, pair.other_product_id)
    for name in ("a/1", "b/1"):
        market.sell(name, "Stoneware mug", gtin=GTIN)
    assert (market.groups(), market.do(review_queue)) == (["a/1", "b/1"], [])


def test_impossible_decisions_are_refused_with_their_cause(market):
    market.sell("a/1", "Kettle")
    market.sell("b/1", "Stool")
    kettle, stool = market.offer("a/1"), market.offer("b/1")
    for cause, *call in [
        ("no product 99", merge_products, kettle.product_id, 99),
        ("two different", merge_products, kettle.product_id, kettle.product_id),
        ("no offer", split_offers, [10**30]),
        ("one product", split_offers, [kettle.id, stool.id]),
        ("no other offers", split_offers, [kettle.id]),
    ]:
        with pytest.raises(DecisionError, match=cause):
            market.do(*call)


def test_the_queue_is_answered_from_the_command_line(market, cli):
    market.sell("a/1", "Stoneware mug")
    market.sell("b/1", "Stoneware mug")
    pair = json.loads(cli("matches", "review", "--format", "jsonl").stdout)
    cli("matches", "merge", pair["product_id"], pair["other_product_id"])
    assert "merged by an administrator" in cli("matches", "show", pair["product_id"]).stdout
    assert market.groups() == ["a/1 b/1"]
