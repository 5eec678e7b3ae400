"""Links from a record to those of another class on other sites, and the claims that those confirm."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from b2c_miner.extraction.patterns import ENTRY_SEPARATOR, Element, label_key, load_pattern, pattern_names
from b2c_miner.storage.sql import Cursor, load_queries

queries = load_queries(__name__)

_NOT_A_WORD = re.compile(r"\W")
_NAME_SEPARATOR = re.compile(r";| and | & ")
_SUBDIVISION = re.compile(r"dep(?:t|artment)|(?:school|faculty|division|college|institute) (?:of|for) ", re.IGNORECASE)
_LEAST_TITLE_WORDS = 3
_LEAST_NAME_LENGTH = 3
_MOST_ENTRIES = 200


class Relation(StrEnum):
    REFERS_TO = "refers to"
    CONFIRMED_BY = "confirmed by"
    UNCONFIRMED = "unconfirmed"


@dataclass(frozen=True, slots=True)
class Target:
    offer_id: int
    product_id: int
    record_class: str
    site: str
    title: str | None
    url: str | None


@dataclass(frozen=True, slots=True)
class Link:
    offer_id: int
    title: str
    field: str
    entry: str
    relation: Relation
    target: Target | None
    """None for a claim that nothing confirms."""


def links_of(cursor: Cursor, offer_ids: Sequence[int] | None = None) -> list[Link]:
    """Of these records, or of all whose pattern declares a reference or a claim."""
    patterns = [load_pattern(name) for name in pattern_names()]
    classes = [one.name for one in patterns if any(f.refers_to or f.confirmed_by for f in one.fields.values())]
    cursor.execute(
        queries["sources"], {"classes": classes, "offer_ids": offer_ids if offer_ids is None else list(offer_ids)}
    )
    sources = cursor.fetchall()
    # A citation has authors and a venue around its title, which dilutes their likeness.
    cursor.execute("SET LOCAL pg_trgm.similarity_threshold = 0.15")
    links = [link for source in sources if source.title for link in _links(cursor, source)]
    cursor.execute("SET LOCAL pg_trgm.similarity_threshold TO DEFAULT")
    return links


def _links(cursor: Cursor, source: Any) -> Iterator[Link]:
    pattern = load_pattern(source.record_class)
    for name, text in source.attributes.items():
        if (field := pattern.field_labelled(name)) is None:
            continue
        witnesses = list(_witnesses(cursor, source, field))
        for entry in text.split(ENTRY_SEPARATOR)[:_MOST_ENTRIES]:
            if field.refers_to and (target := _cited(cursor, source, field.refers_to, entry)):
                yield Link(source.id, source.title, name, entry, Relation.REFERS_TO, target)
            if field.confirmed_by:
                witness = next((target for said, target in witnesses if _agree(said, entry)), None)
                relation = Relation.CONFIRMED_BY if witness else Relation.UNCONFIRMED
                yield Link(source.id, source.title, name, entry, relation, witness)


def _cited(cursor: Cursor, source: Any, record_class: str, entry: str) -> Target | None:
    """The record whose code, such as a DOI, or whose whole title the entry has."""
    expressions = (one.regex for one in load_pattern(record_class).fields.values() if one.fills == "sku")
    codes = [_NOT_A_WORD.sub("", found[0].lower()) for one in expressions if one for found in one.finditer(entry)]
    cursor.execute(queries["cited"], {"class": record_class, "site_id": source.site_id, "entry": entry, "codes": codes})
    for row in cursor.fetchall():
        title = label_key(row.title or "")
        is_telling = title.count(" ") + 1 >= _LEAST_TITLE_WORDS or _names(row.attributes, source.title)
        if row.has_code or (is_telling and _within(title, entry)):
            return _target(row, record_class)
    return None


def _witnesses(cursor: Cursor, source: Any, field: Element) -> Iterator[tuple[str, Target]]:
    """What the records that name this person say in the confirming field."""
    words = label_key(source.title).split()
    for record_class, _, confirming in (entry.partition(".") for entry in field.confirmed_by if len(words) > 1):
        pattern = load_pattern(record_class)
        wanted = {"first": f"%{words[0]}%", "last": f"%{words[-1]}%"}
        cursor.execute(queries["naming"], {"class": record_class, "site_id": source.site_id, **wanted})
        for row in cursor.fetchall():
            for name, text in row.attributes.items() if _names(row.attributes, source.title) else ():
                if (own := pattern.field_labelled(name)) and own.name == confirming:
                    yield from ((said, _target(row, record_class)) for said in text.split(ENTRY_SEPARATOR))


def _names(attributes: Mapping[str, str], person: str) -> bool:
    """As `Ada Quill`, or as `Quill, Ada` where that is all of an entry."""
    words = sorted(label_key(person).split())
    entries = (entry for text in attributes.values() for entry in _NAME_SEPARATOR.split(text))
    return any(_within(person, entry) or sorted(label_key(entry).split()) == words for entry in entries)


def _agree(said: str, claim: str) -> bool:
    """`Dept. of Physics, Arden University` confirms `PhD, Arden University, 2011`; `Physics` alone confirms nothing."""
    parts = [part for part in said.split(",") if " " in part.strip() and not _SUBDIVISION.match(part.strip())]
    return any(len(part) >= _LEAST_NAME_LENGTH and _within(part, claim) for part in (said, *parts[:1]))


def _within(phrase: str, text: str) -> bool:
    return bool(key := label_key(phrase)) and f" {key} " in f" {label_key(text)} "


def _target(row: Any, record_class: str) -> Target:
    return Target(row.id, row.product_id, record_class, row.site, row.title, row.url)
