"""The stored vocabulary, cached in each process until any of them changes it."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from b2c_miner.catalog.specs import stated_specs
from b2c_miner.catalog.values import FieldSpec, ValueType
from b2c_miner.catalog.vocabulary import Kind, Synonym, Vocabulary, wording
from b2c_miner.record import Record
from b2c_miner.storage.sql import Cursor, as_json

_latest: dict[str, Vocabulary] = {}


def load_vocabulary(cursor: Cursor) -> Vocabulary:
    cursor.execute("SELECT version FROM reference.vocabulary_version")
    [(version,)] = cursor.fetchall()
    if vocabulary := _latest.get(version):
        return vocabulary
    cursor.execute("SELECT * FROM reference.fields ORDER BY name")
    fields = [FieldSpec(row.name, row.label, ValueType(row.type), row.unit) for row in cursor]
    cursor.execute("SELECT * FROM reference.synonyms ORDER BY origin = 'admin', term")
    synonyms = [Synonym(Kind(row.kind), row.term, row.canonical, row.origin) for row in cursor]
    vocabulary = Vocabulary(fields, synonyms)
    _latest.clear()
    _latest[version] = vocabulary
    return vocabulary


def add_fields(cursor: Cursor, vocabulary: Vocabulary, records: Sequence[Record]) -> Vocabulary:
    """Add the fields that these records are the first to state, each typed by its first value."""
    new: dict[str, FieldSpec] = {}
    for record in records:
        for spec in stated_specs(record, vocabulary):
            if spec.field.name not in vocabulary.fields:
                new.setdefault(wording(Kind.FIELD, spec.field.name), spec.field)
    if not new:
        return vocabulary
    store_fields(cursor, new.values())
    # A second spelling that was left out may still not lead to the field that the first has made.
    return add_fields(cursor, load_vocabulary(cursor), records)


def store_fields(cursor: Cursor, fields: Iterable[FieldSpec]) -> None:
    cursor.execute(
        "INSERT INTO reference.fields SELECT * FROM jsonb_populate_recordset(NULL::reference.fields, %s)"
        " ON CONFLICT DO NOTHING",
        [as_json([asdict(field) for field in fields])],
    )
