"""Users' text: how names are compared, and how they are shown without taking effect."""

import re
import unicodedata

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# Letters that Unicode does not decompose into a base letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "ð": "d", "đ": "d", "þ": "th", "ł": "l", "ı": "i", "&": "and"}
)
_LATIN_ACCENTS = re.compile(r"[\u0300-\u036f]")
_PLACEHOLDERS = frozenset(
    {"[unknown]", "<unknown>", "unknown", "unknown artist", "various artists", "[no artist]"}
)


def printable(text: str) -> str:
    """Spell out control characters, so that a terminal shows them and does not obey them."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def match_key(name: str) -> str:
    """Reduce a name to what survives differences of case, accents, spacing and punctuation."""
    folded = unicodedata.normalize("NFKD", name).casefold()
    plain = _LATIN_ACCENTS.sub("", folded).translate(_PLAIN_LETTERS)
    # A name of punctuation alone, such as "!!!", stays as it is.
    return "".join(c for c in plain if unicodedata.category(c)[0] in "LMN") or folded.strip()


def is_placeholder(artist: str) -> bool:
    """Whether an artist's name stands for no artist in particular."""
    return artist.strip().casefold() in _PLACEHOLDERS
