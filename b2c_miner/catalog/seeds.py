"""The dictionaries in `data/catalog`, with the user's additions."""

import tomllib
from functools import cache
from typing import Any

from b2c_miner.config import data_files
from b2c_miner.errors import MinerError


@cache
def seeds(topic: str) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for file in data_files("catalog"):
        if file.name == f"{topic}.toml":
            try:
                _extend(merged, tomllib.loads(file.read_text(encoding="utf-8-sig")))
            except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
                raise MinerError(f"{file} is not valid TOML: {error}") from error
    return merged


def _extend(table: dict[str, Any], additions: dict[str, Any]) -> None:
    for key, addition in additions.items():
        present = table.get(key)
        if isinstance(present, dict) and isinstance(addition, dict):
            _extend(present, addition)
        elif isinstance(present, list) and isinstance(addition, list) and key != "range":
            present.extend(addition)
        else:
            table[key] = addition
