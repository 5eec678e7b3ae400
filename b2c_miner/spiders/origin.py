"""What must be known of a page in order to judge its links."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from hashlib import blake2b

from b2c_miner import traps
from b2c_miner.items import PageItem
from b2c_miner.record import Extraction
from b2c_miner.traps import LONGEST_LIST, Address
from b2c_miner.urls import site_at


class Origin:
    def __init__(self, item: PageItem) -> None:
        assert item.page
        assert item.lease.entry
        self.page = item.page
        self.extraction = item.extraction or Extraction()
        self.site_pass = item.lease.site_pass
        self.outcome = item.lease.outcome
        self.scope = item.lease.entry.scope
        self.meta = item.lease.entry.meta
        self.site = site_at(item.url)
        self.depth: int = self.meta.get("depth", 0)

    @cached_property
    def address(self) -> Address:
        return Address.of(self.page.url)

    @cached_property
    def locale(self) -> str:
        """The one in its own path, or else the one that most of its links carry."""
        if own := traps.locale_of(self.address.path):
            return own
        locales = Counter(traps.locale_of("/" + "".join(url.split("/", 3)[3:])) for url in self._own_links())
        return max(locales, key=lambda locale: (locales[locale], not locale), default="")

    @cached_property
    def section(self) -> str:
        """Where the pages below a category seed begin."""
        default = traps.SCRIPT_SUFFIX.sub("", self.address.stem).removesuffix("/index") + "/"
        return str(self.meta.get("miner_section", default))

    @cached_property
    def digest(self) -> str:
        """Of what it lists, whether or not that could be read as records."""
        shown = [f"{record.url} {record.title}" for record in self.extraction.records]
        shown = shown or [url for url in self._own_links() if not Address.of(url).is_paged]
        return blake2b("\n".join(shown).encode(errors="replace"), digest_size=6).hexdigest()

    @property
    def is_past_the_end(self) -> bool:
        """Many shops answer any page number: with an empty list, or with the first or the last page again."""
        return self.digest in self.meta.get("miner_digests", ()) or self.meta.get("miner_page", 1) >= LONGEST_LIST

    def is_other_page(self, address: Address) -> bool:
        """Whether a link is to another page of this list."""
        own = self.address
        return address.is_paged and address.stem == own.stem and address.selection == own.selection

    def is_other_market(self, link: str, address: Address) -> bool:
        """Whether a link changes the language or the currency."""
        locale = traps.locale_of(address.path)
        is_other_host = address.host != self.address.host and traps.locale_of(f"/{address.host.partition('.')[0]}")
        return bool(
            (locale and locale != self.locale)
            or is_other_host
            or link in self._translations
            or traps.switches(address, self.address)
        )

    @cached_property
    def _translations(self) -> set[str | None]:
        """By its own account. Some sites mark every link with their own language."""
        language = self.page.language or "?"
        return {
            self.page.absolute(link.get("href"))
            for link in self.page.root.iter("link", "a")
            if (declared := link.get("hreflang")) and (link.tag == "link" or not declared.startswith(language))
        }

    def _own_links(self) -> Iterator[str]:
        return (url for href in self.page.links if (url := self.page.absolute(href)) and site_at(url) == self.site)
