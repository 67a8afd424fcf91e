"""This module finds and writes dates as release headings spell them."""

import re
from datetime import date

_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_MONTH = r"(?P<month>" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS) + r"|Sept)\b\.?"
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_WEEKDAY = r"(?:(?P<weekday>" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _WEEKDAYS) + r"),? +)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_FORMS = [
    re.compile(rf"(?<![\w.]){form}(?!\d|\.\d)", re.IGNORECASE | re.ASCII)
    for form in (
        rf"{_YEAR}(?:[-./]|\s*年\s*)(?P<month>\d\d?)(?:[-./]|\s*月\s*)(?P<day>\d\d?)(?:\s*日)?",
        rf"{_WEEKDAY}(?P<day>\d\d?)(?:st|nd|rd|th)?[ -]{_MONTH},?[ -]{_YEAR}",
        rf"{_WEEKDAY}{_MONTH} +(?P<day>\d\d?)(?:st|nd|rd|th)?,? {_YEAR}",
        rf"{_YEAR}-{_MONTH}-(?P<day>\d\d?)",
        rf"{_MONTH},? {_YEAR}",
        r"\d\d?[-./]\d\d?[-./](?:19|20)\d\d",
    )
]


def find_date(text: str) -> re.Match[str] | None:
    return next(filter(None, (form.search(text) for form in _FORMS)), None)


def respelt(sample: re.Match[str], day: date) -> str:
    """A day in the form of the sample. Where day and month cannot be told apart, in ISO form."""
    parts = {part: text for part, text in sample.groupdict().items() if text}
    if not parts:
        return day.isoformat()
    name = _MONTHS[day.month - 1]
    in_digits = parts["month"].isdigit()
    padded = in_digits and len(parts["month"]) == 2 and len(parts["day"]) == 2
    is_shortened = parts["month"].title() not in _MONTHS
    weekday = _WEEKDAYS[day.weekday()]
    values = {
        "weekday": weekday[:3] if len(parts.get("weekday", "")) == 3 else weekday,
        "year": str(day.year),
        "month": f"{day.month:0{1 + padded}}" if in_digits else name[:3] if is_shortened else name,
        "day": f"{day.day:0{1 + (padded or parts.get('day', '').startswith('0'))}}",
    }
    text = sample[0]
    for part in sorted(parts, key=sample.start, reverse=True):
        start, end = (offset - sample.start() for offset in sample.span(part))
        text = text[:start] + values[part] + re.sub(r"\A(?:st|nd|rd|th)\b", "", text[end:])
    return text
