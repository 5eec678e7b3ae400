"""Choosing and ranking the links of a page. They come straight from its tree, and no request is built for them."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any

from scrapy.settings import BaseSettings

from b2c_miner import traps
from b2c_miner.extraction.page import Page
from b2c_miner.frontier import Entry, Pass, Priority, Scope
from b2c_miner.items import PageItem
from b2c_miner.record import Extraction, PageKind
from b2c_miner.traps import Address
from b2c_miner.urls import clean_url, site_at

REMEMBERED_LINKS = 30_000
LONGEST_LIST = 2000
NARROWED = -10

Ranker = Callable[[Pass, str], int]
"""How far to move a URL up or down its site's queue. One level of depth is worth 1, and a record's link 30."""


@dataclass
class Origin:
    """The page that links are being chosen from."""

    item: PageItem
    page: Page
    extraction: Extraction
    entry: Entry

    @classmethod
    def of(cls, item: PageItem) -> "Origin":
        assert item.page
        assert item.lease.entry
        return cls(item, item.page, item.extraction or Extraction(), item.lease.entry)

    @cached_property
    def address(self) -> Address:
        return Address.of(self.page.url)

    @cached_property
    def locale(self) -> str:
        """The one in its own path, or else the one that most of its links carry."""
        if own := traps.locale_of(self.address.path):
            return own
        site = site_at(self.page.url)
        urls = (url for href in self.page.links if (url := self.page.absolute(href)) and site_at(url) == site)
        locales = Counter(traps.locale_of("/" + "".join(url.split("/", 3)[3:])) for url in urls)
        return max(locales, key=lambda locale: (locales[locale], not locale), default="")

    @cached_property
    def translations(self) -> set[str | None]:
        """The same page in other languages, by its own account."""
        marked = (one for one in self.page.root.iter("link", "a") if one.get("hreflang"))
        language = self.page.language or "?"
        return {
            self.page.absolute(one.get("href"))
            for one in marked
            if one.tag == "link" or not one.get("hreflang", "").startswith(language)
        }

    @cached_property
    def digest(self) -> str:
        shown = "\n".join(f"{record.url} {record.title}" for record in self.extraction.records)
        return blake2b(shown.encode(errors="replace"), digest_size=6).hexdigest()

    @cached_property
    def is_past_the_end(self) -> bool:
        """Many shops answer any page number, with an empty list or with the last page again."""
        is_later_page = "miner_page" in self.entry.meta or self.address.is_paged
        is_repeat = self.digest in self.entry.meta.get("miner_digests", ())
        return is_later_page and (not self.extraction.records or is_repeat)

    @cached_property
    def section(self) -> str:
        """Where the pages below a category seed begin."""
        default = traps.SCRIPT_SUFFIX.sub("", self.address.path).removesuffix("/index").rstrip("/") + "/"
        return str(self.entry.meta.get("miner_section", default))


class Links:
    def __init__(self, settings: BaseSettings) -> None:
        self.rankers: list[Ranker] = []
        self.documents = {f".{suffix.lower().lstrip('.')}" for suffix in settings.getlist("MINER_FOLLOW_SUFFIXES")}
        self._depth_limit = settings.getint("MINER_DEPTH_LIMIT")
        # Most links are in every page's menus. Redis would drop them too, at a far higher price.
        self._weighed: set[int] = set()

    def forget(self) -> None:
        self._weighed.clear()

    def choose(self, item: PageItem) -> list[Entry]:
        """The entries that a page leads to, less those that this worker has lately queued."""
        if len(self._weighed) > REMEMBERED_LINKS:
            self.forget()
        origin = Origin.of(item)
        entries = [*self._next_page(origin), *self._records(origin), *self._ordinary(origin)]
        return [self.ranked(item.lease.site_pass, entry) for entry in entries]

    def ranked(self, site_pass: Pass, entry: Entry) -> Entry:
        shift = sum(ranker(site_pass, entry.url) for ranker in self.rankers)
        return Entry(entry.url, entry.scope, entry.priority + shift, entry.meta) if shift else entry

    def _next_page(self, origin: Origin) -> Iterator[Entry]:
        url, meta = origin.extraction.next_page, origin.entry.meta
        if not url or origin.entry.scope < Scope.LIST or origin.extraction.kind != PageKind.LIST:
            return
        number = meta.get("miner_page", 1) + 1
        if origin.is_past_the_end or number > LONGEST_LIST:
            origin.item.lease.outcome.skip("endless pagination")
        elif url := self._admitted(origin, url):
            first = meta.get("miner_digests", [origin.digest])[0]
            yield Entry(
                url,
                origin.entry.scope,
                Priority.NEXT_PAGE,
                self._meta(origin, 0, miner_page=number, miner_digests=[first, origin.digest]),
            )

    def _records(self, origin: Origin) -> Iterator[Entry]:
        if origin.extraction.kind != PageKind.LIST or origin.entry.scope < Scope.SECTION:
            return
        scope = Scope.SITE if origin.entry.scope == Scope.SITE else Scope.PAGE
        for record in origin.extraction.records:
            if record.url and self._is_new(origin, record.url, scope) and (url := self._admitted(origin, record.url)):
                yield Entry(url, scope, Priority.RECORD, {"depth": origin.entry.meta.get("depth", 0) + 1})

    def _ordinary(self, origin: Origin) -> Iterator[Entry]:
        scope, depth = origin.entry.scope, origin.entry.meta.get("depth", 0) + 1
        is_product_seed = scope == Scope.SECTION and origin.extraction.kind == PageKind.DETAIL
        if scope < Scope.SECTION or is_product_seed or depth > self._depth_limit or origin.is_past_the_end:
            return
        for href in origin.page.links:
            link = origin.page.absolute(href)
            if not link or not self._is_new(origin, link, scope) or not (url := self._admitted(origin, link)):
                continue
            address = Address.of(url)
            if scope == Scope.SECTION and not _is_below(address, origin):
                continue
            if reason := traps.trap(address) or _out_of_place(link, address, origin):
                origin.item.lease.outcome.skip(reason)
            elif origin.extraction.kind == PageKind.LIST and traps.narrows(address, origin.address):
                yield Entry(url, scope, NARROWED - depth, self._meta(origin, 1, miner_narrowed=True))
            else:
                yield Entry(url, scope, -depth, self._meta(origin, 1))

    def _is_new(self, origin: Origin, url: str, scope: Scope) -> bool:
        key = hash((origin.item.lease.site_pass.id, origin.section if scope == Scope.SECTION else scope, url))
        if key in self._weighed:
            return False
        self._weighed.add(key)
        return True

    def _admitted(self, origin: Origin, link: str) -> str | None:
        """The URL to fetch for a link, unless it leaves the site or is forbidden."""
        if site_at(link) != site_at(origin.page.url):
            return None
        url = traps.without_session(clean_url(link))
        if reason := traps.forbidden(Address.of(url), self.documents):
            origin.item.lease.outcome.skip(reason)
            return None
        return url

    @staticmethod
    def _meta(origin: Origin, steps: int, **more: Any) -> dict[str, Any]:
        meta = {"depth": origin.entry.meta.get("depth", 0) + steps, **more}
        if origin.entry.scope == Scope.SECTION:
            meta["miner_section"] = origin.section
        if "miner_narrowed" in origin.entry.meta and not steps:
            meta["miner_narrowed"] = True
        return meta


def _is_below(address: Address, origin: Origin) -> bool:
    """A subcategory or a numbered page of a category seed."""
    if address.path == origin.address.path:
        own = origin.address.parameters
        return address.is_paged and all(address.parameters.get(name) == own[name] for name in origin.address.selectors)
    return origin.section != "/" and address.path.startswith(origin.section)


def _out_of_place(link: str, address: Address, origin: Origin) -> str | None:
    """The rules that depend on the page that holds the link."""
    locale = traps.locale_of(address.path)
    if (locale and locale != origin.locale) or link in origin.translations or traps.switches(address, origin.address):
        return "language or currency"
    is_narrowed_again = "miner_narrowed" in origin.entry.meta and address.path == origin.address.path
    return "facet" if is_narrowed_again and address.selectors else None
