from pathlib import Path

import click

from b2c_miner.catalog.vocabulary import Kind
from b2c_miner.cli.output import output_options, write_rows
from b2c_miner.storage.catalog.synonyms import add_synonym, list_synonyms, remove_synonym
from b2c_miner.storage.database import Database

KINDS = click.Choice([kind.value for kind in Kind])


@click.group()
def command() -> None:
    """List and edit the synonyms of field names, brands, categories and values."""


@command.command("list")
@click.argument("text", default="")
@click.option("--kind", type=KINDS)
@output_options
def list_(text: str, kind: str | None, form: str | None, output: Path | None) -> None:
    """Show the synonyms in force, or those that contain TEXT."""
    with Database.open().transaction() as cursor:
        synonyms = list_synonyms(cursor, kind, containing=text)
    rows = [(synonym.kind, synonym.term, synonym.canonical, synonym.origin) for synonym in synonyms]
    write_rows(("kind", "term", "means", "origin"), rows, form, output)


@command.command()
@click.argument("kind", type=KINDS)
@click.argument("term")
@click.argument("means")
def add(kind: str, term: str, means: str) -> None:
    """Read TERM as MEANS, in stored offers too."""
    with Database.open().transaction() as cursor:
        synonym = add_synonym(cursor, kind, term, means)
    click.echo(f"The {kind} {term!r} now means {synonym.canonical!r}.", err=True)


@command.command()
@click.argument("kind", type=KINDS)
@click.argument("term")
def remove(kind: str, term: str) -> None:
    """Switch a synonym off, be it shipped, learned or added."""
    with Database.open().transaction() as cursor:
        remove_synonym(cursor, kind, term)
    click.echo(f"The {kind} {term!r} is no longer a synonym.", err=True)
