from http import HTTPStatus

from scrapy.exceptions import DropItem

from b2c_miner.extraction import extract_page
from b2c_miner.items import PageItem


class Extract:
    """Reads with the general extractor each page that no earlier pipeline has read."""

    def process_item(self, item: PageItem) -> PageItem:
        if item.extraction is None and item.response.status == HTTPStatus.OK:
            if item.page is None:
                raise DropItem("not a web page")
            item.extraction = extract_page(item.page)
        return item
