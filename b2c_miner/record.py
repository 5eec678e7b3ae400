"""The types that every layer shares: a record, and what one page yielded."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum

PRODUCT = "product"


class Availability(StrEnum):
    IN_STOCK = "in_stock"
    OUT_OF_STOCK = "out_of_stock"
    PREORDER = "preorder"
    BACKORDER = "backorder"


class Condition(StrEnum):
    NEW = "new"
    USED = "used"
    REFURBISHED = "refurbished"


class Role(StrEnum):
    MANUFACTURER = "manufacturer"
    RETAILER = "retailer"
    WHOLESALER = "wholesaler"
    UNKNOWN = "unknown"


class PageKind(StrEnum):
    LIST = "list"
    DETAIL = "detail"
    OTHER = "other"
    BLOCKED = "blocked"


class FieldType(StrEnum):
    TEXT = "text"
    INTEGER = "integer"
    DECIMAL = "decimal"
    MONEY = "money"
    QUANTITY = "quantity"
    DATE = "date"
    URL = "url"
    IMAGE = "image"


@dataclass(frozen=True, slots=True)
class Field:
    """One column of a discovered schema."""

    name: str
    type: FieldType


@dataclass(frozen=True, slots=True)
class Source:
    """Where a value came from: the method that read it ("json-ld", "visible", "wrapper") and the text it read."""

    method: str
    raw: str


@dataclass(frozen=True, kw_only=True, slots=True)
class Record:
    """One structured thing found on a page: a product, a car, a job."""

    record_class: str = PRODUCT
    title: str | None = None
    price: Decimal | None = None
    list_price: Decimal | None = None
    currency: str | None = None
    currency_assumed: bool = False
    """The page gave no evidence beyond a bare `$`."""
    url: str | None = None
    image: str | None = None
    images: tuple[str, ...] = ()
    availability: Availability | None = None
    condition: Condition | None = None
    brand: str | None = None
    brand_url: str | None = None
    sku: str | None = None
    gtin: str | None = None
    mpn: str | None = None
    description: str | None = None
    breadcrumbs: tuple[str, ...] = ()
    """The categories above the record, broadest first, without "Home" and the record itself."""
    rating: Decimal | None = None
    """Out of five."""
    review_count: int | None = None
    seller: str | None = None
    shipping_cost: Decimal | None = None
    delivery_time: str | None = None
    return_policy: str | None = None
    attributes: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Field name as shown -> text as shown."""
    variants: tuple["Record", ...] = ()
    """Each holds only what sets it apart: its `variant` name, and its own price, stock, codes or attributes."""
    variant: str | None = None
    """On a variant, the options that select it: "Black / 128 GB"."""
    confidence: float | None = None
    sources: Mapping[str, Source] = field(default_factory=dict, hash=False, compare=False, repr=False)
    """By field or attribute name."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """One option that extraction weighed, kept to explain the result."""

    question: str
    """What was being decided: "list", "price", "title"."""
    answer: str
    score: float
    reasons: tuple[str, ...] = ()
    chosen: bool = False


@dataclass(frozen=True, kw_only=True, slots=True)
class Extraction:
    """What one page yielded."""

    kind: PageKind = PageKind.OTHER
    probability: float = 0.0
    records: tuple[Record, ...] = ()
    next_page: str | None = None
    schema: tuple[Field, ...] = ()
    wrapper: str | None = None
    """The template of the wrapper that read the page; None when the general extractor did."""
    candidates: tuple[Candidate, ...] = field(default=(), compare=False, repr=False)
