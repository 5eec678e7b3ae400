"""The shapes of URLs: `/p/acme-kettle?ref=3` and `/p/zephyr-14?ref=9` are both `/p/*?ref`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from urllib.parse import urlsplit

_EXTENSION = re.compile(r"\.[a-z]{3,4}$")


def learn_shapes(record_urls: Iterable[str]) -> tuple[str, ...]:
    """Addresses of equal depth are aligned. A segment in which they differ becomes `*`, or `#` for a number."""
    alike: dict[tuple[int, str], list[list[str]]] = defaultdict(list)
    for url in record_urls:
        segments, query = _parts(url)
        alike[len(segments), query].append(segments)
    shapes = []
    for (_, query), paths in alike.items():
        if len(paths) > 1:
            path = "/".join(_generalised(column) for column in zip(*paths, strict=True))
            shapes.append(f"/{path}?{query}" if query else f"/{path}")
    return tuple(sorted(shapes))


def shapes_regex(shapes: Iterable[str]) -> re.Pattern[str]:
    """Matches the whole URLs that have one of the shapes."""
    options = []
    for shape in shapes:
        path, _, query = shape.partition("?")
        path = re.escape(path.rstrip("/")).replace(r"\*", "[^/?]+").replace(r"\#", r"\d+")
        keys = "".join(rf"(?=.*[?&]{re.escape(key)}=)" for key in query.split("&") if key)
        options.append(rf"{path}/?{keys}(?:\?.*)?")
    return re.compile(rf"\w+://[^/]+(?:{'|'.join(options) or '(?!)'})")


def _parts(url: str) -> tuple[list[str], str]:
    parts = urlsplit(url)
    keys = sorted({pair.partition("=")[0] for pair in parts.query.split("&") if "=" in pair})
    return parts.path.strip("/").split("/"), "&".join(keys)


def _generalised(segments: Sequence[str]) -> str:
    if len(set(segments)) == 1:
        return segments[0]
    endings = {match[0] if (match := _EXTENSION.search(segment)) else "" for segment in segments}
    ending = endings.pop() if len(endings) == 1 else ""
    return ("#" if all(segment.removesuffix(ending).isdecimal() for segment in segments) else "*") + ending
