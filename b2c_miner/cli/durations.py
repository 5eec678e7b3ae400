"""Lengths of time on the command line, such as `90s`, `10m`, `6h` and `7d`."""

import re
from datetime import timedelta

import click

UNITS = {"w": timedelta(weeks=1), "d": timedelta(days=1), "h": timedelta(hours=1), "m": timedelta(minutes=1)}
UNITS["s"] = timedelta(seconds=1)
DURATION = re.compile(
    r"(\d{1,4}(?:\.\d+)?) ?(w(?:eeks?)?|d(?:ays?)?|h(?:ours?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)"
)


class Duration(click.ParamType[timedelta]):
    name = "duration"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> timedelta:
        if isinstance(value, timedelta):
            return value
        if not (match := DURATION.fullmatch(str(value).strip().lower())):
            self.fail(f"{value!r} is not a length of time such as 90s, 10m, 6h or 7d", param, ctx)
        return float(match[1]) * UNITS[match[2][0]]


def rounded(duration: timedelta) -> str:
    """In its largest whole unit."""
    letter = next((letter for letter in "dhm" if duration >= UNITS[letter]), "s")
    return f"{duration // UNITS[letter]}{letter}"
