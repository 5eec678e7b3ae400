"""Labelled pairs of records, one JSON object a line: {"left": {...}, "right": {...}, "same": true}."""

import gzip
import json
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from b2c_miner.record import Record


def read_pairs(folder: Path, split: str) -> Iterator[tuple[str, Record, Record, bool]]:
    """(set, left, right, same) from every SET.SPLIT.jsonl.gz."""
    paths = sorted(folder.glob(f"*.{split}.jsonl.gz"))
    if not paths:
        raise SystemExit(f"{folder} holds no file named SET.{split}.jsonl.gz")
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for pair in map(json.loads, lines):
                yield path.name.split(".")[0], _record(pair["left"]), _record(pair["right"]), pair["same"]


def _record(fields: dict[str, Any]) -> Record:
    return Record(**fields | ({"price": Decimal(fields["price"])} if "price" in fields else {}))
