from pathlib import Path

import click

from b2c_miner.cli.output import output_options, write_rows
from b2c_miner.storage.catalog import decisions
from b2c_miner.storage.database import Database

REVIEW_COLUMNS = ("product_id", "title", "store", "other_product_id", "other_title", "other_store", "reason")
OFFER_COLUMNS = ("offer_id", "store", "title", "variant", "reason")


@click.group()
def command() -> None:
    """Review doubtful matches, and merge or split products for good."""


@command.command()
@click.option("--limit", type=click.IntRange(1, 10**9), default=50, show_default=True)
@output_options
def review(limit: int, form: str | None, output: Path | None) -> None:
    """List pairs of products that may be one. Answer each with `merge` or `reject`."""
    with Database.open().transaction() as cursor:
        pairs = decisions.review_queue(cursor, limit=limit)
    rows = [(*(getattr(pair, name) for name in REVIEW_COLUMNS), round(pair.probability, 2)) for pair in pairs]
    write_rows((*REVIEW_COLUMNS, "probability"), rows, form, output)


@command.command()
@click.argument("product", type=int)
@output_options
def show(product: int, form: str | None, output: Path | None) -> None:
    """List a product's offers, and why each was matched."""
    with Database.open().transaction() as cursor:
        offers = decisions.explain_product(cursor, product)
    rows = [
        (*(getattr(offer, name) for name in OFFER_COLUMNS), offer.probability and round(offer.probability, 3))
        for offer in offers
    ]
    write_rows((*OFFER_COLUMNS, "probability"), rows, form, output)


@command.command()
@click.argument("product", type=int)
@click.argument("other", type=int)
def merge(product: int, other: int) -> None:
    """Move the offers of product OTHER into PRODUCT."""
    with Database.open().transaction() as cursor:
        decisions.merge_products(cursor, product, other)
    click.echo(f"Product {other} is now part of product {product}.", err=True)


@command.command()
@click.argument("product", type=int)
@click.argument("other", type=int)
def reject(product: int, other: int) -> None:
    """Keep two products apart."""
    with Database.open().transaction() as cursor:
        decisions.keep_apart(cursor, product, other)
    click.echo(f"Products {product} and {other} stay apart.", err=True)


@command.command()
@click.argument("offers", type=int, nargs=-1, required=True)
def split(offers: tuple[int, ...]) -> None:
    """Take OFFERS out of their product, into a new one."""
    with Database.open().transaction() as cursor:
        product = decisions.split_offers(cursor, offers)
    click.echo(f"Split off as product {product}.", err=True)
