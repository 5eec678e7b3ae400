"""Product pictures, drawn from a few rounded boxes."""

import io
from functools import cache

from PIL import Image, ImageDraw

SIZE = (400, 300)
OVERSAMPLING = 2
PAINT = {
    "Black": "#27272a",
    "Blue": "#3b6ea5",
    "Grey": "#71717a",
    "Red": "#c2362f",
    "Silver": "#c3c8cf",
    "White": "#e9e7e2",
}
BODY, GLASS, SHADOW, TRIM = "body", "#16202e", "#eceef1", "#9aa1ab"

# (Left, top, right, bottom), corner radius, colour; back to front.
SHAPES = {
    "laptop": [
        ((30, 238, 370, 254), 8, SHADOW),
        ((68, 52, 332, 232), 12, BODY),
        ((74, 58, 326, 224), 8, GLASS),
        ((81, 66, 319, 215), 2, "#4f7fd9"),
        ((236, 84, 278, 126), 21, "#ffd88a"),
        ((81, 160, 319, 215), 2, "#3560b5"),
        ((150, 200, 250, 210), 5, "#c9d8f5"),
        ((36, 228, 364, 244), 7, BODY),
        ((170, 228, 230, 233), 2, TRIM),
    ],
    "microwave": [
        ((40, 238, 360, 254), 8, SHADOW),
        ((72, 230, 102, 245), 3, GLASS),
        ((298, 230, 328, 245), 3, GLASS),
        ((48, 62, 352, 236), 14, BODY),
        ((62, 78, 272, 220), 8, GLASS),
        ((80, 96, 240, 202), 6, "#5c4a2c"),
        ((104, 186, 216, 194), 4, "#f1dcae"),
        ((140, 150, 180, 186), 6, "#fff6e0"),
        ((254, 96, 262, 202), 4, TRIM),
        ((286, 82, 338, 106), 4, GLASS),
        ((296, 91, 328, 97), 2, "#5eead4"),
        ((293, 124, 331, 162), 19, TRIM),
        ((293, 176, 331, 214), 19, TRIM),
    ],
    "car": [
        ((26, 220, 374, 236), 8, SHADOW),
        ((96, 92, 292, 190), 44, BODY),
        ((114, 104, 190, 148), 18, "#bfdcf0"),
        ((198, 104, 274, 148), 18, "#bfdcf0"),
        ((30, 140, 370, 206), 24, BODY),
        ((346, 156, 368, 168), 6, "#ffe9a8"),
        ((31, 156, 46, 168), 4, "#ef4444"),
        ((74, 170, 134, 230), 30, GLASS),
        ((266, 170, 326, 230), 30, GLASS),
        ((89, 185, 119, 215), 15, TRIM),
        ((281, 185, 311, 215), 15, TRIM),
    ],
}


@cache
def picture(kind: str, colour: str) -> bytes:
    """A PNG."""
    image = Image.new("RGB", (SIZE[0] * OVERSAMPLING, SIZE[1] * OVERSAMPLING), "white")
    canvas = ImageDraw.Draw(image)
    for box, radius, fill in SHAPES[kind]:
        scaled = [edge * OVERSAMPLING for edge in box]
        canvas.rounded_rectangle(scaled, radius * OVERSAMPLING, PAINT[colour] if fill == BODY else fill)
    png = io.BytesIO()
    image.reduce(OVERSAMPLING).save(png, "PNG")
    return png.getvalue()
