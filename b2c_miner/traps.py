"""Links that a crawl must not follow, or would never finish following: one small rule for each kind."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from urllib.parse import unquote, urlsplit

from b2c_miner.extraction import words

LONGEST_LIST = 2000
MOST_SEGMENTS = 15
MOST_PARAMETERS = 6
SLUG_HYPHENS = 2

FILE_SUFFIX = re.compile(
    r"""\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|heic|psd|eps | mp[34]|m4[av]|webm|mov|avi|wmv|mkv|ogg|wav|flac
        | zip|rar|7z|gz|tgz|bz2|xz|tar|exe|msi|dmg|apk|iso|bin | css|js|json|xml|rss|atom|oembed|ics|txt|woff2?|ttf
        | pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|[ct]sv|epub|dwg|stl)$""",
    re.VERBOSE,
)
SCRIPT_SUFFIX = re.compile(r"\.(?:php|aspx?|jsp|html?|do|cgi|cfm)$")
SESSION_PARAMETER = re.compile(r"(?<=[?&])(?:s|sid|\w*(?:session|token|nonce)\w*)=[\w%.-]{16,}(?:&|$)", re.IGNORECASE)
LOCALE = re.compile(r"/(([a-z]{2})(?:[-_][a-z]{2})?)(?:/|$)", re.IGNORECASE)
PAGE_IN_PATH = re.compile(r"/page[/-]?\d+/?$")
ROUTING_PARAMETERS = frozenset({"action", "route", "controller", "mainpage", "page", "do", "task", "cl", "dispatch"})
PUNCTUATION = str.maketrans("", "", "-_")


@dataclass(frozen=True, slots=True)
class Address:
    """A URL taken apart for the rules. Its words are in lower case, with no hyphens or underscores."""

    host: str
    path: str
    segments: tuple[str, ...]
    parameters: dict[str, str]

    @classmethod
    def of(cls, url: str) -> "Address":
        parts = urlsplit(url)
        path = unquote(parts.path).lower()
        segments = tuple(filter(None, SCRIPT_SUFFIX.sub("", path).translate(PUNCTUATION).split("/")))
        pairs = (unquote(pair).lower().partition("=") for pair in parts.query.split("&") if pair)
        return cls(
            parts.netloc.lower(), path, segments, {name.translate(PUNCTUATION): value for name, _, value in pairs}
        )

    @property
    def stem(self) -> str:
        """The path with no page number."""
        return PAGE_IN_PATH.sub("", self.path).rstrip("/")

    @property
    def selection(self) -> dict[str, str]:
        """The parameters that choose what is shown, as opposed to which page of it."""
        return {name: value for name, value in self.parameters.items() if not (value.isdigit() and _is("paging", name))}

    @property
    def is_paged(self) -> bool:
        numbered = (name for name, value in self.parameters.items() if value.isdigit())
        return bool(PAGE_IN_PATH.search(self.path)) or any(_is("paging", name) for name in numbered)


def forbidden(address: Address, documents: Collection[str] = ()) -> str | None:
    """Why a link is never followed, even if it is a record's. `documents` are the file suffixes that are wanted."""
    if is_action(address):
        return "cart or account"
    suffix = FILE_SUFFIX.search(address.path)
    return "file" if suffix and suffix[0] not in documents else None


def trap(address: Address) -> str | None:
    """Why an ordinary link is not followed."""
    return next((reason for reason, rule in TRAPS.items() if rule(address)), None)


def without_session(url: str) -> str:
    return SESSION_PARAMETER.sub("", url).rstrip("?&") if "?" in url else url


def locale_of(path: str) -> str:
    """The language or market that a path starts with, or nothing."""
    match = LOCALE.match(path)
    return match[1].lower() if match and match[2].lower() in words.words("links", "locales") else ""


def is_action(address: Address) -> bool:
    actions = words.words("links", "actions")
    routes = (value.translate(PUNCTUATION) for name, value in address.parameters.items() if name in ROUTING_PARAMETERS)
    named = {*address.parameters, *(part for route in routes for part in re.split(r"[/.|]", route))}
    return not actions.isdisjoint(named | set(_telling_segments(address)))


def _telling_segments(address: Address) -> list[str]:
    """Those that do not merely name goods, as `basket` does in /products/basket and /home/basket/round-wicker-40cm."""
    segments, shelves = address.segments, words.words("links", "shelves")
    if address.stem.rpartition("/")[2].count("-") >= SLUG_HYPHENS:
        return [segments[0], segments[-1]] if segments else []
    return [segment for before, segment in pairwise(("", *segments)) if before not in shelves]


def is_reordering(address: Address) -> bool:
    return any(_is("orderings", name) for name in address.parameters)


def is_facet(address: Address) -> bool:
    return len(address.parameters) > MOST_PARAMETERS or any(_is("facets", name) for name in address.parameters)


def is_calendar(address: Address) -> bool:
    """`/calendar/` alone may sell calendars; with a date after it, it has no end."""
    if any(_is("calendars", name) for name in address.parameters):
        return True
    return any(_is("calendars", one) for one in address.segments[:-1]) and address.segments[-1].isdigit()


def is_repeating(address: Address) -> bool:
    """A relative link that the server answers at any depth: /shop/shop/shop/."""
    counts = Counter(segment for segment in address.segments if not segment.isdigit())
    return len(address.segments) > MOST_SEGMENTS or max(counts.values(), default=0) > 2


def switches(address: Address, origin: Address) -> bool:
    """Whether a link sets a language or currency other than that of the page that holds it."""
    return any(
        _is("switchers", name) and value != origin.parameters.get(name) for name, value in address.parameters.items()
    )


def narrows(address: Address, origin: Address) -> bool:
    """Whether a link is its own page with a parameter added, as a filter is under whatever name."""
    return address.stem == origin.stem and address.selection.keys() > origin.selection.keys()


TRAPS: dict[str, Callable[[Address], bool]] = {
    "sort order": is_reordering,
    "facet": is_facet,
    "calendar": is_calendar,
    "repeating path": is_repeating,
}


@lru_cache(maxsize=4096)
def _is(kind: str, word: str) -> bool:
    known = words.words("links", kind)
    return word in known or any(word.startswith(entry[:-1]) for entry in known if entry.endswith("*"))
