"""The extractor that needs to know nothing about the site: what kind of page is it, and what are its records?"""

from collections.abc import Sequence

from b2c_miner.extraction.detail import detail_evidence, read_detail
from b2c_miner.extraction.formats.embedded import embedded_records
from b2c_miner.extraction.fsfinder import main_list, main_structure
from b2c_miner.extraction.nonproduct import NonProduct, non_product
from b2c_miner.extraction.page import Page
from b2c_miner.extraction.pagination import next_page
from b2c_miner.extraction.probability import dbr_probability
from b2c_miner.extraction.schema import schema_of
from b2c_miner.record import Extraction, PageKind, Record

_LIKELY = 0.5
_CERTAIN = 0.97


def extract_page(page: Page) -> Extraction:
    if refusal := non_product(page):
        return Extraction(kind=PageKind.BLOCKED if refusal is NonProduct.BLOCKED else PageKind.OTHER)
    kind, records = _read(page)
    return Extraction(
        kind=kind,
        probability=dbr_probability(page),
        records=tuple(records),
        next_page=None if kind is PageKind.DETAIL else next_page(page),
        schema=schema_of(records),
    )


def _read(page: Page) -> tuple[PageKind, Sequence[Record]]:
    as_list, as_detail = _likelihoods(page)
    if as_list >= max(as_detail, _LIKELY) and (records := main_list(page)):
        return PageKind.LIST, records
    if as_detail >= _LIKELY and (record := read_detail(page)):
        return PageKind.DETAIL, [record]
    embedded = embedded_records(page)
    return PageKind.LIST if embedded else PageKind.OTHER, embedded


def _likelihoods(page: Page) -> tuple[float, float]:
    """Of a list and of a product page. Either may leave no room for the other, which then need not be weighed."""
    if "product" in page.meta.get("og:type", "") and detail_evidence(page).score >= 0.995:
        return 0.0, detail_evidence(page).score
    structure = main_structure(page)
    as_list = structure.likelihood if structure else 0.0
    return as_list, 0.0 if as_list >= _CERTAIN else detail_evidence(page).score
