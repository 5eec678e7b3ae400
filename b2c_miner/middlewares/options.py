from scrapy import Request

from b2c_miner.spiders.sitemaps import LARGEST_SITEMAP


class RequestOptions:
    """Applies what an entry carries through Redis as plain data."""

    def process_request(self, request: Request) -> None:
        request.headers.update(request.meta.get("miner_validators", {}))
        if "miner_sitemap" in request.meta:
            request.meta["download_maxsize"] = LARGEST_SITEMAP
