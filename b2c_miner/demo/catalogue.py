"""The demo's two data files: the things on sale, and the sites that sell them."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from b2c_miner.record import PRODUCT, Role

CM_PER_INCH = 2.54
POUNDS_PER_KG = 2.20462
GTIN_PREFIX = "4009999"


@dataclass(frozen=True, slots=True)
class Item:
    number: int
    kind: str
    facts: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Section:
    """How one site presents one kind of item. `title`, `blurb` and `fields` are format strings over its facts."""

    name: str
    path: str
    title: str
    blurb: str
    fields: Mapping[str, str]
    parent: str | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Profile:
    key: str
    name: str
    port: int
    accent: str
    item_path: str
    sections: Mapping[str, Section]
    role: Role | None = None
    pattern: str = PRODUCT
    page_path: str = "{path}?page={page}"
    page_size: int = 8
    margin: float = 1.0
    cents: str = "99"
    skips: int | None = None
    only_brand: str | None = None
    shipping: str | None = None
    returns: str | None = None
    scripted: bool = False

    def carries(self, item: Item) -> bool:
        if item.kind not in self.sections or self.only_brand not in {None, item.facts["brand"]}:
            return False
        if "only_at" in item.facts:
            return bool(item.facts["only_at"] == self.key)
        return not self.skips or item.number % self.skips != 0


@cache
def profiles() -> Mapping[str, Profile]:
    found = {}
    for key, settings in _load("sites.toml").items():
        settings["sections"] = {kind: Section(**section) for kind, section in settings["sections"].items()}
        settings["role"] = Role(settings["role"]) if "role" in settings else None
        found[key] = Profile(key=key, **settings)
    return found


@cache
def items() -> tuple[Item, ...]:
    found: list[Item] = []
    for family in _load("catalogue.toml")["families"]:
        columns, *rows = family["rows"]
        for number, row in enumerate(rows, start=1001 + len(found)):
            facts = family.get("shared", {}) | dict(zip(columns, row, strict=True)) | {"number": number}
            found.append(Item(number, family["kind"], facts | _respellings(facts)))
    return tuple(found)


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((files("b2c_miner") / "data" / "demo" / name).read_text(encoding="utf-8"))


def _respellings(facts: Mapping[str, Any]) -> dict[str, Any]:
    """The same facts in the other units and forms that shops use."""
    name = f"{facts['brand']} {facts['model']} {facts.get('mpn', '')}"
    more: dict[str, Any] = {
        "slug": "-".join(re.findall(r"[a-z0-9]+", name.lower())),
        "brand_upper": facts["brand"].upper(),
        "gtin": _with_check_digit(f"{GTIN_PREFIX}{facts['number']:05}"),
    }
    if "kg" in facts:
        more |= {"grams": round(facts["kg"] * 1000), "pounds": round(facts["kg"] * POUNDS_PER_KG, 1)}
    if "cpu" in facts:
        storage = f"{facts['ssd'] // 1000} TB" if facts["ssd"] >= 1000 else f"{facts['ssd']} GB"
        more |= {
            "storage": storage,
            "drive": storage.replace(" ", ""),
            "chip": facts["cpu"].removeprefix("Intel Core ").removeprefix("AMD "),
            "mhz": round(facts["ghz"] * 1000),
            "screen_cm": round(facts["inches"] * CM_PER_INCH, 1),
        }
    for side in facts.keys() & {"width", "height"}:
        more |= {f"{side}_mm": round(facts[side] * 10), f"{side}_in": round(facts[side] / CM_PER_INCH, 1)}
    return more


def _with_check_digit(digits: str) -> str:
    total = sum(int(digit) * (3 if position % 2 else 1) for position, digit in enumerate(digits))
    return f"{digits}{-total % 10}"
