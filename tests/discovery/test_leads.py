from dataclasses import replace

import pytest

from b2c_miner.discovery.leads import How, leads_on
from b2c_miner.discovery.roles import Evidence, portrait_of, role_from
from b2c_miner.extraction import Page
from b2c_miner.record import Record, Role


def found(html, *records, path="/"):
    return {lead.site: lead.how for lead in leads_on(Page(html, f"https://www.own.example{path}"), records)}


def links(*urls):
    return "".join(f'<a href="{url}">x</a>' for url in urls)


def test_social_networks_services_and_the_site_itself_are_never_leads():
    ignored = ["https://de-de.facebook.com/own", "//youtu.be/1", "https://www.paypal.co.uk/", "https://tax.gov.uk/vat"]
    ignored += ["https://blog.own.example/", "mailto:a@b.example", "ftp://files.example/", "https://a:b@c.example/"]
    assert found(links(*ignored, "https://shop.elm.example/a?b", "http://[")) == {"elm.example": How.LINK}


@pytest.mark.parametrize(("path", "heading"), [("/where-to-buy.html", "Norvane"), ("/p/17", "Unsere Händler")])
def test_the_links_on_a_where_to_buy_page_are_dealers_but_not_those_in_its_footer(path, heading):
    html = f"<h1>{heading}</h1>{links('https://elm.example/')}<footer>{links('https://agency.example/')}</footer>"
    assert found(html, path=path) == {"elm.example": How.DEALER, "agency.example": How.LINK}


def test_a_page_that_only_mentions_dealers_lists_none():
    assert found(f"<h1>Signs and flags for car dealers</h1>{links('https://elm.example/')}") == {
        "elm.example": How.LINK
    }


@pytest.mark.parametrize(
    ("html", "record"),
    [
        ("", Record(brand="Brill", brand_url="https://brill.example/about")),
        (links("https://www.brill.example/manual.pdf"), Record(brand="BRILL")),
        ('<a href="https://brill.example/">Official Kettleco site</a>', Record(brand="Kettleco")),
    ],
)
def test_a_brands_site_is_found_in_markup_by_its_domain_or_by_the_words_of_a_link(html, record):
    assert found(html + links("https://forum.example/"), record) == {
        "brill.example": How.MAKER,
        "forum.example": How.LINK,
    }


SHOP = Evidence(
    **portrait_of(Page("<title>Brill</title>", "https://brill.example/"))._asdict(),
    offers=40,
    priced_share=1,
    top_brand="brill",
    top_brand_share=1,
    lists_dealers=False,
    is_linked_as_maker=False,
    is_linked_as_dealer=False,
)


@pytest.mark.parametrize(
    ("changes", "role"),
    [
        ({}, Role.RETAILER),
        ({"has_dealers": True}, Role.MANUFACTURER),
        ({"priced_share": 0}, Role.MANUFACTURER),
        ({"is_linked_as_maker": True}, Role.MANUFACTURER),
        ({"is_linked_as_maker": True, "has_dealers": True, "top_brand_share": 0.2}, Role.RETAILER),
        ({"offers": 0, "is_linked_as_maker": True}, Role.UNKNOWN),
        (portrait_of(Page("<h1>Ihr Großhandel</h1>", "https://elm.example/"))._asdict(), Role.WHOLESALER),
    ],
)
def test_a_role_needs_more_than_a_shops_own_name_on_its_goods(changes, role):
    assert role_from(replace(SHOP, **changes)) == role
