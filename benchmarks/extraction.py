"""Does extraction time grow in step with the page? Each shape is timed at its usual size and at ten times that."""

import time
from collections.abc import Callable

import click

from b2c_miner import extract

TILE = (
    '<li class="card"><a href="/p/{n}"><img src="/i/{n}.jpg" alt=""></a><h3><a href="/p/{n}">Oak stool {n}</a></h3>'
    "<p>Colour: shade {n}</p><p><s>€{n}9.00</s> <b>€{n}5.50</b></p><button>Add to cart</button></li>"
)
PRODUCT = "<h1>Oak stool</h1><p>€42.95</p><button>Add to cart</button>"


def repeated(piece: str, around: str = "{}") -> Callable[[int], str]:
    return lambda count: around.format("".join(piece.replace("{n}", str(n)) for n in range(1, count + 1)))


SHAPES = {
    "one list": repeated(TILE, "<h1>Stools</h1><ul>{}</ul>"),
    "a wrapper for each tile": repeated(f'<div class="row-{{n}}"><ul>{TILE}</ul></div>'),
    "many short lists": repeated(f"<section><h2>Related</h2><ul>{TILE}{TILE}</ul></section>"),
    "flat siblings": repeated('<img src="/{n}.jpg"><a href="/{n}">Oak stool {n}</a><br>€{n}.50<br>', "<div>{}</div>"),
    "two rows each": repeated('<tr><td><a href="/{n}">Stool {n}</a></tr><tr><td>€{n}.50</tr>', "<table>{}</table>"),
    "one line of amounts": repeated("was €{n}.50 or ", "<p>{}</p>"),
    "links to pages": repeated('<a href="?page={n}" class="next">{n}</a> '),
    "product with a long table": repeated("<tr><th>Size {n}<td>{n} cm</tr>", PRODUCT + "<table>{}</table>"),
    "product with many others": repeated(TILE, PRODUCT + "<h2>Related products</h2><ul>{}</ul>"),
}


def cpu_seconds(html: str) -> float:
    timings = []
    for _ in range(3):
        start = time.process_time()
        extract(html, "https://shop.example/stools")
        timings.append(time.process_time() - start)
    return min(timings)


@click.command(help=__doc__)
@click.option("--size", default=300, show_default=True, help="Repeated pieces in the smaller page.")
def main(size: int) -> None:
    click.echo(f"{'shape':28}{size:>8}{10 * size:>10}   growth")
    for name, build in SHAPES.items():
        usual, large = cpu_seconds(build(size)), cpu_seconds(build(10 * size))
        click.echo(f"{name:28}{1000 * usual:5.0f} ms{1000 * large:7.0f} ms{large / usual:8.1f}x")


if __name__ == "__main__":
    main()
