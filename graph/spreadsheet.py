"""Text that stays text when a CSV file is opened in a spreadsheet."""

import pandas as pd

# Leading apostrophes are part of the pattern, so that adding one can be undone exactly.
_FORMULA = "'*(?:[\t\r\n]| *[-=+@－＝＋＠])"
_NEGATIVE_NUMBER = r"-[0-9]+(?:\.[0-9]+)?"


def inert(table: pd.DataFrame) -> pd.DataFrame:
    """Put an apostrophe before each text and column name that would be run as a formula.

    Numbers are left alone. Turn lists and maps into text first.
    """
    guarded = table.copy(deep=False)
    for position, (_, column) in enumerate(table.items()):
        if column.dtype.kind == "O":
            guarded.isetitem(position, _guard(column.astype("str")).array)
    return guarded.set_axis(_guard(pd.Series(table.columns, dtype="str")).tolist(), axis=1)


def original(texts: pd.Series) -> pd.Series:
    """The texts of one column as they were before `inert`."""
    rest = texts.str.removeprefix("'")
    return texts.mask(_is_formula(rest), rest)


def _guard(texts: pd.Series) -> pd.Series:
    return texts.mask(_is_formula(texts), "'" + texts)


def _is_formula(texts: pd.Series) -> pd.Series:
    return texts.str.match(_FORMULA) & ~texts.str.fullmatch(_NEGATIVE_NUMBER)
