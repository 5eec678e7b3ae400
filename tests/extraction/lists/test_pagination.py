import pytest

from b2c_miner.extraction import Page
from b2c_miner.extraction.pagination import next_page

SHOP = "https://shop.example"


@pytest.mark.parametrize(
    ("path", "pager", "following"),
    [
        ("/lamps", '<link rel="next" href="/lamps?page=2">', "/lamps?page=2"),
        ("/lamps", '<a href="/lamps?cursor=xyz">Next »</a>', "/lamps?cursor=xyz"),
        ("/lamps", '<a href="/lamps?from=20">Next 20</a>', "/lamps?from=20"),
        ("/lamps", '<a href="/lamps?o=24">Następna</a>', "/lamps?o=24"),
        ("/lamps", '<a href="/lamps/2">次へ</a>', "/lamps/2"),
        ("/lamps", '<a href="/lamps?after=k" aria-label="Página siguiente"><svg></svg></a>', "/lamps?after=k"),
        ("/lamps", '<ul class="pager"><li class="next"><a href="/lamps?start=12"></a></li></ul>', "/lamps?start=12"),
        ("/lamps?p=2", '<a href="/lamps?p=1">1</a> <b>2</b> <a href="/lamps?p=3">3</a>', "/lamps?p=3"),
        ("/lamps-b", '<a href="/lamps-1">1</a> <b>2</b> <a href="/lamps-3">3</a> <a href="/lamps-4">4</a>', "/lamps-3"),
        (
            "/lamps",
            '<a href="/lamps?page=9" class="next">»</a><a href="/lamps?page=2" class="next">›</a>',
            "/lamps?page=2",
        ),
        ("/lamps?page=0", '<b>1</b> <a href="/lamps?page=1">2</a> <a href="/lamps?page=2">3</a>', "/lamps?page=1"),
        ("/lamps/page/2/", '<a href="/lamps/">1</a><a href="/lamps/page/3/">Load more</a>', "/lamps/page/3/"),
        ("/lamps", '<button data-url="/lamps?start=24">Next</button>', "/lamps?start=24"),
        ("/lamps", '<button data-url="/lamps?start=24">More</button>', "/lamps?start=24"),
        ("/lamps", """<a href="#" onclick="location.href='/lamps?page=2'">Next</a>""", "/lamps?page=2"),
        ("/lamps", '<div data-next-url="/lamps?page=2">Load more</div>', "/lamps?page=2"),
        ("/lamps", '<a href="/lamps?b=21"><img src="/go.gif" alt="Next"></a>', "/lamps?b=21"),
        ("/lamps", '<a href="/lamps?b=21"><img src="/next.gif"></a>', "/lamps?b=21"),
        ("/lamps", '<a href="/lamps?start=24"><i class="chevron-right"></i></a>', "/lamps?start=24"),
        ("/lamps", '<a href="/lamps?b=21" rel="nofollow Next"><svg></svg></a>', "/lamps?b=21"),
        ("/lamps", '<a href="/lamps?b=21">次の20件</a>', "/lamps?b=21"),
        ("/lamps", '<a href="/lamps?page=2">Ukurasa unaofuata</a>', "/lamps?page=2"),
        ("/lamps,2.html", '<a href="/lamps,3.html">›</a>', "/lamps,3.html"),
        ("/lamps/strana-2/", '<a href="/lamps/strana-3/"></a>', "/lamps/strana-3/"),
        ("/lamps?start=20", '<a href="/lamps?start=60">61</a> <a href="/lamps?start=40">41</a>', "/lamps?start=40"),
        ("/lamps", 'Pages: [1] <a href="/lamps?r=20">[2]</a> <a href="/lamps?r=40">[3]</a>', "/lamps?r=20"),
        ("/lamps", '<b>1-20</b> <a href="/lamps?b=21">21-40</a> <a href="/lamps?b=41">41-60</a>', "/lamps?b=21"),
        ("/lamps", '<a href="?page=0">1</a> <a href="?page=1">2</a> <a href="?page=2">3</a>', "/lamps?page=1"),
        ("/lamps", '<a href="?page=2">2</a> <b>3</b> <a href="?page=4">4</a>', "/lamps?page=4"),
        ("/lamps", '<select><option value="?page=1">1<option value="?page=2">2</select>', "/lamps?page=2"),
    ],
)
def test_the_next_page_is_found(path, pager, following):
    assert next_page(Page(f"<body>{pager}</body>", SHOP + path)) == SHOP + following


@pytest.mark.parametrize(
    ("path", "pager"),
    [
        (
            "/lamps?page=3",
            '<p class="pager"><a href="?page=2">‹</a><a href="?page=1">1</a><a href="?page=2">2</a><b>3</b>',
        ),
        ("/lamps?page=3", '<a class="next" href="/lamps?page=3">Next</a>'),
        ("/lamps?page=3", '<p class="pager"><b>3</b><a class="next disabled" href="/lamps?page=4">Next</a></p>'),
        ("/lamps?page=3", '<p class="pager"><b>3</b><a class="next" href="/lamps?page=1">Next</a></p>'),
        ("/lamps?start=40", '<a href="/lamps?start=0" rel="next">Next</a>'),
        ("/lamps", '<a href="/lamps?days=1">Next day delivery</a>'),
        ("/lamps", '<a href="/brands/next">Next</a>'),
        ("/lamps", '<a class="carousel-next" href="#">›</a>'),
        ("/lamps", '<a href="javascript:go(2)">Next</a>'),
    ],
)
def test_the_last_page_has_no_next(path, pager):
    assert next_page(Page(f"<body>{pager}</body>", SHOP + path)) is None
