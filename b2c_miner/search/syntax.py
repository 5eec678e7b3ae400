"""Query text to terms. Nothing here knows the catalogue, and every term remembers where it was written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args
from lark.tree import Meta

from b2c_miner.search.errors import QueryError

MAX_LENGTH = 1000
MAX_TERMS = 100

Span = tuple[int, int]

# The first word of a comparative -> its operator, and the field that it implies.
COMPARATIVES = {
    **dict.fromkeys(["under", "below", "less", "fewer", "smaller"], ("<", "")),
    **dict.fromkeys(["over", "above", "more", "bigger", "larger"], (">", "")),
    **dict.fromkeys(["up to", "at most", "no more"], ("<=", "")),
    **dict.fromkeys(["at least", "no less", "no fewer"], (">=", "")),
    "cheaper": ("<", "price"),
    "dearer": (">", "price"),
    "narrower": ("<", "width"),
    "wider": (">", "width"),
    "lighter": ("<", "weight"),
    "heavier": (">", "weight"),
    "shorter": ("<", "height"),
    "taller": (">", "height"),
    "older": ("<", "year"),
    "newer": (">", "year"),
}


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    span: Span
    quoted: bool = False
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Value:
    text: str
    span: Span


@dataclass(frozen=True, slots=True)
class Range:
    low: Value | None
    high: Value | None
    span: Span


@dataclass(frozen=True, slots=True)
class Call:
    function: str
    argument: str
    span: Span
    descending: bool = False


Operand = Value | Range | Call


@dataclass(frozen=True, slots=True)
class Filter:
    """`name operator values`. The name is empty when a phrase such as "under 50" leaves it unsaid."""

    name: str
    operator: str
    values: tuple[Operand, ...]
    span: Span
    negated: bool = False
    may_be_words: bool = False
    """It could as well be part of a title: "16GB RAM", "Size: M"."""

    @property
    def name_span(self) -> Span:
        return self.span[0], max(self.values[0].span[0] - len(self.operator), self.span[0] + 1)

    @property
    def ends(self) -> list[Value]:
        """Its single values, and the ends of its ranges."""
        pairs = [(each.low, each.high) if isinstance(each, Range) else (each,) for each in self.values]
        return [end for pair in pairs for end in pair if isinstance(end, Value)]


Term = Word | Filter


@lru_cache(maxsize=256)  # a page edits its query once for each of its links
def parse(text: str) -> tuple[Term, ...]:
    if len(text) > MAX_LENGTH:
        raise QueryError("The query is too long", (MAX_LENGTH, len(text)), f"Keep to {MAX_LENGTH} characters.")
    # Each replacement is one character for one, so that positions hold.
    plain = re.sub("[“”„″]", '"', re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", " ", text))
    if not re.search(r'(?<!\d)"\S', plain):
        plain = re.sub(r'(?<=\d) "', '" ', plain)  # with no quote open, 15.6 " is in inches
    try:
        terms = _Terms().transform(_parser().parse(plain))
    except UnexpectedInput as error:
        raise _explain(error, plain) from None
    if len(terms) > MAX_TERMS:
        raise QueryError("The query has too many terms", terms[MAX_TERMS].span, f"Keep to {MAX_TERMS}.")
    return tuple(terms)


def plain_text(terms: Sequence[Term], count: int = 1) -> str:
    """The first terms in lower case, if they are all plain words."""
    plain = [term.text for term in terms[:count] if isinstance(term, Word) and not term.quoted and not term.negated]
    return " ".join(plain).lower() if len(plain) == count else ""


def plain_values(term: Filter) -> list[Value]:
    """The values of a filter that takes neither ranges nor figures."""
    if wrong := next((each for each in term.values if not isinstance(each, Value)), None):
        what = "range" if isinstance(wrong, Range) else "figure"
        raise QueryError(f"“{term.name}” takes no {what}", wrong.span, "If this is text, put it in quotes.")
    return term.ends


def quote(value: str) -> str:
    """`value` as it must be written after an operator."""
    # Three bare digits after a comma would be read as thousands.
    if re.fullmatch(r"(?!\d{3}(?!\d))-?\w+(?:[.+/-]\w+)*", value):
        return value
    return '"' + re.sub('["“”„″]', '""', value) + '"'


@cache
def _parser() -> Lark:
    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", propagate_positions=True)


def _explain(error: UnexpectedInput, text: str) -> QueryError:
    at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    start = len(text) if at_end else error.pos_in_stream or 0
    span = (start, start + 1)
    expected = error.expected if isinstance(error, UnexpectedToken) else getattr(error, "allowed", set())
    if text[start : start + 1] == '"':
        return QueryError("A quote is never closed", span, 'End the phrase with ".')
    if "_CLOSE" in expected:
        return QueryError("A bracket is never closed", span, "Write a figure as min(price).")
    if "VALUE" in expected:
        return QueryError("A value is missing", span, "Write a filter as brand:acme, width<50cm or screen:13..15in.")
    problem = "The query ends too soon" if at_end else f"“{text[start]}” is out of place"
    return QueryError(problem, span, "Put a field's name before it, as in price<500, or put the text in quotes.")


def _span(token: Token) -> Span:
    return token.start_pos or 0, token.end_pos or 0


def _value(token: Token) -> Value:
    quoted = token.type in {"STRING", "QUOTED_NAME"}
    return Value(token[1:-1].replace('""', '"') if quoted else str(token), _span(token))


@v_args(inline=True, meta=True)
class _Terms(Transformer[Token, list[Term]]):
    """Plain English comes out as the filters that it stands for."""

    def start(self, _: Meta, *terms: Term) -> list[Term]:
        return list(terms)

    def word(self, _: Meta, token: Token) -> Word:
        return Word(_value(token).text, _span(token), quoted=token.type == "STRING")

    def excluded(self, meta: Meta, term: Term) -> Term:
        return replace(term, negated=not term.negated, span=(meta.start_pos, meta.end_pos))

    def filter(self, meta: Meta, name: Token, operator: Token, *values: Operand) -> Filter:
        sign = operator.removeprefix(":") or ":"
        span = (meta.start_pos, meta.end_pos)
        is_spaced = operator == ":" and values[0].span[0] > _span(operator)[1]
        return Filter(_value(name).text, sign.removeprefix("!"), values, span, sign == "!=", may_be_words=is_spaced)

    def value(self, _: Meta, token: Token) -> Value:
        return _value(token)

    def closed_range(self, meta: Meta, low: Token, high: Token | None) -> Range:
        return Range(_value(low), _value(high) if high else None, (meta.start_pos, meta.end_pos))

    def range_from(self, meta: Meta, low: Token) -> Range:
        return self.closed_range(meta, low, None)

    def range_to(self, meta: Meta, high: Token) -> Range:
        return Range(None, _value(high), (meta.start_pos, meta.end_pos))

    def call(self, meta: Meta, function: Token, argument: Token | None) -> Call:
        name = function.strip("-(").lower().replace("average", "avg")
        return Call(name, (argument or "").strip(), (meta.start_pos, meta.end_pos), function.startswith("-"))

    def figure(self, _: Meta, call: Call) -> Filter:
        return Filter("show", ":", (call,), call.span)

    def comparison(self, meta: Meta, comparative: Token, amount: Token) -> Filter:
        operator, name = COMPARATIVES[comparative.lower().removesuffix(" than")]
        return Filter(name, operator, (_value(amount),), (meta.start_pos, meta.end_pos))

    def between(self, meta: Meta, low: Token, high: Token) -> Filter:
        bounds = Range(_value(low), _value(high), (_span(low)[0], meta.end_pos))
        return Filter("", ":", (bounds,), (meta.start_pos, meta.end_pos))

    def grouping(self, _: Meta, phrase: Token) -> Filter:
        return Filter("by", ":", (Value(phrase.split()[-1], _span(phrase)),), _span(phrase))

    def columns(self, meta: Meta, *names: Token) -> Filter:
        return Filter("show", ":", tuple(map(_value, names)), (meta.start_pos, meta.end_pos))
