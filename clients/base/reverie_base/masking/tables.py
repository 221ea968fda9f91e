"""Secrets known by their column, in CSV, in Markdown or a database's tables, and in SQL inserts."""

from collections.abc import Iterator

from reverie_base.masking import names
from reverie_base.masking.assignments import is_secret
from reverie_base.masking.names import UNWORDLIKE_VALUE, Meaning
from reverie_base.masking.patterns import Span, compiled

_MARKS = ("pass", "pwd", "secret", "token", "_key", "密码")
_HEADER = r"(?m)^(?=[^\n,|\t]{0,40}+([,|\t]))[\w\u4e00-\u9fff ,|\t\"*-]{3,300}+\r?\n"
_ROW = r"[^\n]{1,1000}+(?:\n|$)"
_INSERT = r"(?i)\(([\w ,`\"]{1,300}+)\)\s{0,9}values\s{0,9}"
_SQL_VALUE = r"(?:'[^'\n]{0,200}+'|[\w.]{1,40}+(?:\(\))?)"
_SQL_ROW = rf"\( ?({_SQL_VALUE}(?:, ?{_SQL_VALUE}){{0,40}}+) ?\),?\s{{0,9}}"


def find(text: str, lower: str) -> Iterator[Span]:
    if ("\n" in text or ("(" in text and "values" in lower)) and any(mark in lower for mark in _MARKS):
        yield from _delimited(text)
        if "values" in lower:
            yield from _inserted(text)


def _delimited(text: str) -> Iterator[Span]:
    position = 0
    while header := compiled(_HEADER).search(text, position):
        position, separator = header.end(), header[1]
        titles = header[0].split(separator)
        # Code has lists with commas too, but indents them or ends the line with one.
        is_code = separator == "," and (header[0].startswith(" ") or not titles[-1].strip())
        columns = {} if is_code else _secret_columns(titles)
        while columns and (row := compiled(_ROW).match(text, position)):
            cells = row[0].split(separator)
            if len(cells) != len(titles) and row[0].strip("+-\r\n"):
                break
            for number, cell in enumerate(cells):
                if number in columns:
                    yield from _secret_in(cell, position, columns[number])
                position += len(cell) + 1
            position = row.end()


def _inserted(text: str) -> Iterator[Span]:
    for insert in compiled(_INSERT).finditer(text):
        position, columns = insert.end(), _secret_columns(insert[1].split(","))
        while columns and (row := compiled(_SQL_ROW).match(text, position)):
            position = row.end()
            for number, cell in enumerate(compiled(_SQL_VALUE).finditer(text, *row.span(1))):
                if number in columns and cell[0].startswith("'"):
                    yield from _secret_in(cell[0], cell.start(), columns[number])


def _secret_columns(titles: list[str]) -> dict[int, Meaning]:
    titles = [title.strip(' \r\n"`*') for title in titles]
    return {
        number: meaning
        for number, title in enumerate(titles)
        if title.count(" ") < 3 and (meaning := names.CHINESE.get(title[-2:]) or names.meaning(title))
    }


def _secret_in(cell: str, offset: int, meaning: Meaning) -> Iterator[Span]:
    value = cell.strip(" \r\n\"'`")
    if len(value) >= 6 and not compiled(r"[^!-~]|\w\(|[;{]$").search(value):
        sort, need = meaning
        if is_secret(value, max(need, UNWORDLIKE_VALUE)):
            start = offset + cell.index(value)
            yield start, start + len(value), sort
