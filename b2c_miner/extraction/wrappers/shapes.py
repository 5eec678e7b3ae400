"""Values that say by their shape what they are, which finds them among their neighbours and names their field."""

import re
from collections import Counter
from collections.abc import Iterable

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_NUMBER = r"\d[\d.,]*"
_MAX_LENGTH = 120

SHAPES = {
    name: re.compile(expression, re.IGNORECASE)
    for name, expression in {
        "date": rf"\d{{1,4}}([-/.])\d\d?\1\d{{2,4}}|(?:\d\d? )?{_MONTH} (?:\d\d?(?:st|nd|rd|th)?,? )?\d{{4}}",
        "phone": r"(?:\+\d{1,3}[ .-]?)?\(?\d{2,4}\)?[ ./-]{1,3}\d{3,4}[ .-]\d{3,4}(?: ?(?:x|ext).{1,8})?",
        "email": r"[\w.+-]{1,64}@[\w.-]+",
        "website": r"(?:https?://|www\.)\S+",
        "amount": rf"[A-Z]{{0,2}}[$€£¥₹] ?{_NUMBER}(?: ?[-–] ?[$€£¥₹]?{_NUMBER})?|{_NUMBER} ?[$€£]",
        "locality": r"[^\d]{2,40},? (?-i:[A-Z]{2}),? \d{5}(?:-\d{4})?",
    }.items()
}


def shape_of(value: str) -> str | None:
    if len(value) > _MAX_LENGTH:
        return None
    return next((name for name, shape in SHAPES.items() if shape.fullmatch(value)), None)


def usual_shape(values: Iterable[str]) -> str | None:
    shapes = Counter(map(shape_of, values))
    return next((shape for shape, count in shapes.items() if count > 0.7 * shapes.total()), None)
