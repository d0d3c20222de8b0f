"""Numbers and times, in the spellings that programs and spreadsheets give them."""

import numpy as np
import pandas as pd
import pyarrow as pa

from tunegraph.graph.readers.text_table import TextTable, shown

_MISSING = ("", "-", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "<na>", "\\n")

_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_THOUSANDS_OR_DECIMALS = r"[1-9][0-9]{0,2}[.,][0-9]{3}"
_OTHER_MARK = {".": ",", ",": "."}

_DAY_AND_MONTH = r"^[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2,4}\b"
_CLEAR_DATE = (
    r"(?i)^[0-9]{4}[/.][0-9]+[/.][0-9]|\b[a-z]{3,9}\b.*\b[0-9]{4}\b|^[0-9]+-[a-z]{3}-[0-9]"
)
_EPOCH = pd.Timestamp(0, tz="UTC").as_unit("s")
_UNITS = ("seconds", "milliseconds", "microseconds", "nanoseconds")
_LATEST_SECONDS = 1e11
_SPREADSHEET_DAYS = (25_569, 73_050)  # 1970 and 2099, counted from the end of 1899.
_TIME_ADVICE = "Write times like 2020-03-04 17:30. A data set can do without them: --column time="


def read_numbers(table: TextTable, column: str) -> pd.Series:
    """A column as floats, NaN where a value is missing. Any other text is refused."""
    texts = _present(table, column)
    if not texts.str.fullmatch("[0-9]+").all():
        decimal = _decimal_mark(table, column, texts)
        group_marks = _OTHER_MARK[decimal] + " '\u202f"
        grouped = f"[1-9][0-9]{{0,2}}(?:[{group_marks}][0-9]{{3}})+(?:[{decimal}][0-9]*)?"
        ungrouped = texts.str.replace(f"[^0-9{decimal}]", "", regex=True)
        texts = texts.mask(texts.str.fullmatch(grouped), ungrouped)
        is_other_mark = texts.str.contains(_OTHER_MARK[decimal], regex=False)
        texts = texts.str.replace(decimal, ".")
        table.refuse(
            column,
            is_other_mark | ~texts.str.fullmatch(_NUMBER),
            "is not a number. Correct it, or leave the cell empty.",
        )
    numbers = pd.Series(pa.array(texts).cast(pa.float64()).to_numpy(), texts.index)
    table.refuse(column, numbers.abs() == np.inf, "is too large. Correct it.")
    return numbers.reindex(table.cells.index)


def read_times(table: TextTable, column: str) -> pd.Series:
    """A column as seconds since 1970, NaN where missing. A time with no zone is taken as UTC."""
    texts = _present(table, column)
    is_number = texts.str.fullmatch(_NUMBER.replace(r"\.", "[.,]"))
    if texts.empty:
        seconds = pd.Series(dtype="float64")
    elif is_number.all() and not texts.str.fullmatch("(?:19|20)[0-9]{2}[01][0-9][0-3][0-9]").all():
        seconds = _counted_times(table, column)
    else:
        seconds = _written_times(table, column, texts)
    return seconds.reindex(table.cells.index)


def _present(table: TextTable, column: str) -> pd.Series:
    texts = table.cells[column]
    return texts[~texts.str.lower().isin(_MISSING)]


def _decimal_mark(table: TextTable, column: str, texts: pd.Series) -> str:
    """Values such as 4,5 or 1.234,5 decide how 1,234 is read; else the file's separator does."""
    is_unclear = texts.str.fullmatch(_THOUSANDS_OR_DECIMALS)
    clear = texts[~is_unclear]
    for mark, other in _OTHER_MARK.items():
        if clear.str.contains(rf"^[^{mark}]*[{mark}][^.,]*$|[{other}].*[{other}]").any():
            return mark
    if table.separator != ",":
        # A point is only doubtful where semicolons suggest that the comma is the decimal mark.
        doubtful = texts.str.contains("[.,]" if table.separator == ";" else ",")
        table.refuse(
            column,
            is_unclear & doubtful,
            "could have thousands or decimals. Save numbers without a thousands separator.",
        )
    return "."


def _counted_times(table: TextTable, column: str) -> pd.Series:
    numbers = read_numbers(table, column).dropna()
    if numbers.between(*_SPREADSHEET_DAYS).all():
        table.note(f"{shown(column)} is read as a spreadsheet's day numbers.")
        return ((numbers - _SPREADSHEET_DAYS[0]) * 86_400).round()
    typical = numbers.abs().median()
    power = sum(typical >= _LATEST_SECONDS * 1000.0**n for n in range(len(_UNITS) - 1))
    table.note(f"{shown(column)} is read as {_UNITS[power]} since 1970.")
    seconds: pd.Series = numbers / 1000.0**power
    table.refuse(column, seconds.abs() >= _LATEST_SECONDS, f"is out of range. {_TIME_ADVICE}")
    return seconds


def _written_times(table: TextTable, column: str, texts: pd.Series) -> pd.Series:
    for zone in ("UTC", None):
        try:
            stamps = pa.array(texts).cast(pa.timestamp("us", zone))
        except pa.ArrowInvalid:
            continue
        return pd.Series(stamps.cast(pa.int64()).to_numpy() / 1e6, texts.index)
    dated = texts.where(texts.str.match("[0-9]{4}-[0-9]|[0-9]{8}(?:T|$)"))
    seconds = _parse(dated, "ISO8601")
    rest = texts[seconds.isna()]
    day_first = _is_day_first(table, column, rest)
    for pattern, order in ((_DAY_AND_MONTH, day_first), (_CLEAR_DATE, False)):
        matching = rest[rest.str.contains(pattern)]
        seconds = seconds.fillna(_parse(matching, "mixed", day_first=order))
    table.refuse(column, seconds.isna(), f"is not a time. {_TIME_ADVICE}")
    return seconds


def _is_day_first(table: TextTable, column: str, texts: pd.Series) -> bool:
    """A day past the 12th anywhere in the column tells 04/03/2020 from 03/04/2020."""
    texts = texts[texts.str.contains(_DAY_AND_MONTH)].drop_duplicates()
    parts = texts.str.extract("([0-9]+).([0-9]+)").astype(int)
    first, second = parts[0], parts[1]
    if (first > 12).any() or texts.str.match(r"[0-9]{1,2}\.").any():
        table.refuse(column, second > 12, f"has the month first, unlike others. {_TIME_ADVICE}")
        return True
    if not (second > 12).any():
        table.refuse(column, first != second, f"could start with the day or month. {_TIME_ADVICE}")
    return False


def _parse(texts: pd.Series, form: str, *, day_first: bool = False) -> pd.Series:
    times = pd.to_datetime(texts, format=form, dayfirst=day_first, utc=True, errors="coerce")
    return (times.dt.as_unit("us") - _EPOCH).dt.total_seconds()
