"""The memory that `b2c-miner import` needs for a feed and a WARC file of 1 GB, beside files a tenth of that size."""

import io
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import count
from pathlib import Path
from random import Random
from string import ascii_lowercase

import click
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from b2c_miner.cli.output import console, table
from b2c_miner.local.servers import LocalServers
from b2c_miner.storage.database import Database

MEGABYTE = 1 << 20
PICTURE_BYTES = 350_000
ITEM = """<item><g:id>{number}</g:id><title>{title}</title><description>{description}</description>
<link>https://shop.example/p/{number}</link><g:image_link>https://shop.example/i/{number}.jpg</g:image_link>
<g:price>{price} EUR</g:price><g:availability>in_stock</g:availability><g:condition>new</g:condition>
<g:brand>{brand}</g:brand><g:mpn>M{number}X</g:mpn><g:product_type>Home &gt; {brand}</g:product_type></item>
"""
PAGE = """<!doctype html><html lang="en"><title>{title}</title><nav>{menu}</nav><main><h1>{title}</h1>
<img src="/i/{number}.jpg" width="600"><p class="price">€{price}</p><button>Add to cart</button>
<p>SKU: M{number}X</p><p>{description}</p></main></html>"""


@click.command()
@click.option("--megabytes", default=1024, show_default=True)
def main(megabytes: int) -> None:
    # Matching the 1 GB feed's offers would take far longer than reading them, so it is stored at smaller sizes.
    cases = [
        ("feed", write_feed, False, (megabytes / 10, megabytes)),
        ("feed", write_feed, True, (megabytes / 200, megabytes / 40)),
        ("WARC", write_warc, True, (megabytes / 10, megabytes)),
    ]
    rows = [
        (name, f"{size:,.0f}", "yes" if is_stored else "no", *measure(write, size, is_stored=is_stored))
        for name, write, is_stored, sizes in cases
        for size in sizes
    ]
    console().print(table(["file", "MB", "stored", "records", "peak MB", "CPU s"], rows))


def measure(write: Callable[[Path, float], int], megabytes: float, *, is_stored: bool) -> tuple[int, int, float]:
    with tempfile.TemporaryDirectory() as folder:
        path, servers = Path(folder) / "input", LocalServers(Path(folder))
        written = write(path, megabytes * MEGABYTE)
        try:
            environment = os.environ | {"B2C_MINER_DATABASE_URL": servers.postgres_url()}
            command = [sys.executable, "-m", "b2c_miner", "import", str(path), *["--dry-run"] * (not is_stored)]
            with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
                _, _, usage = os.wait4(process.pid, 0)
                summary = process.communicate()[0]
            with closing(Database.open(servers.postgres_url())) as database, database.transaction() as cursor:
                cursor.execute("SELECT FROM aggregate.offers WHERE price IS NOT NULL")
                stored = cursor.rowcount
        finally:
            servers.leave()
    if f"{written:,} records." not in summary or stored != written * is_stored:
        raise click.ClickException(f"Wrote {written:,} records, and {stored:,} were stored: {summary}")
    kilobytes = usage.ru_maxrss / 1024 if sys.platform == "darwin" else usage.ru_maxrss
    return written, round(kilobytes / 1024), round(usage.ru_utime + usage.ru_stime, 1)


def products() -> Iterator[dict[str, object]]:
    random = Random(1)
    words = ["".join(random.choices(ascii_lowercase, k=random.randint(3, 9))) for _ in range(5000)]
    descriptions = [" ".join(random.choices(words, k=400)) for _ in range(500)]
    for number in count():
        brand = random.choice(words[:200]).title()
        yield {
            "number": number,
            "brand": brand,
            "title": f"{brand} {' '.join(random.choices(words, k=4))} M{number}X",
            "price": f"{random.randint(5, 900)}.99",
            "description": random.choice(descriptions),
        }


def write_feed(path: Path, size: float) -> int:
    written, items = 0, products()
    with path.open("wb") as file:
        file.write(b'<?xml version="1.0"?><rss xmlns:g="http://base.google.com/ns/1.0"><channel>\n')
        while file.tell() < size:
            file.write(ITEM.format_map(next(items)).encode())
            written += 1
        file.write(b"</channel></rss>")
    return written


def write_warc(path: Path, size: float) -> int:
    """As wget records a shop: each product page, and then its picture."""
    written, items = 0, products()
    menu = "".join(f'<a href="/c/{number}">Department {number}</a>' for number in range(400))
    picture = Random(1).randbytes(PICTURE_BYTES)
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        while file.tell() < size:
            page = PAGE.format(menu=menu, **next(items)).encode()
            for place, content_type, body in (("p", "text/html; charset=utf-8", page), ("i", "image/jpeg", picture)):
                headers = StatusAndHeaders("200 OK", [("Content-Type", content_type)], protocol="HTTP/1.1")
                url = f"https://shop.example/{place}/{written}"
                record = writer.create_warc_record(url, "response", io.BytesIO(body), len(body), http_headers=headers)
                writer.write_record(record)
            written += 1
    return written


if __name__ == "__main__":
    main()
