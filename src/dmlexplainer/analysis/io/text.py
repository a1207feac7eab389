"""Normalization of cell text, and recognition of the usual spellings of missing, yes and no."""

import re
import unicodedata

YES_WORDS = frozenset(
    "1 yes y true t on won success pass positive ja oui sí si sim wahr vrai verdadero ✓ ✔".split()  # noqa: SIM905
)
NO_WORDS = frozenset(
    "0 no n false f off lost failure fail negative nein nee non não falsch faux falso ✗".split()  # noqa: SIM905
)

_NULL_PATTERN = re.compile(
    r"|NULL|null|NaN|nan|NaT|<NA>|\\N|(?i:n/a|n\.a\.|\((null|blank)\)|#n/?[abdv])|#[A-Z¡¿/]{3,8}0?[!?]"
)
"""The empty string, the nulls of databases and data frames, and spreadsheet errors such as #DIV/0!."""
_MISSING_MARKERS = {"na", "nan", "null", "none", "missing", ".", "..", "...", "?", "-", "--", "–", "—"}
_DELETE_ZERO_WIDTH = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))


def normalize_text(text: str) -> str:
    """Apply Unicode NFKC, delete zero-width characters, and collapse whitespace to single spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_DELETE_ZERO_WIDTH))
    return " ".join(text.split())


def make_comparison_key(text: str) -> str:
    """Return a comparison key that is equal for equivalent spellings: Paris and PARIS, or 7 and 7.0."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", normalize_text(text).casefold().replace("−", "-"))


def make_label_key(text: str) -> str:
    """Return the comparison key without a leading numeric code: "yes" for "1 = Yes"."""
    return re.sub(r"^\W?\d{1,3}[\W_]+(?=[^\W\d])", "", make_comparison_key(text))


def is_null(text: str) -> bool:
    """Return whether `text` means missing in a column of any kind."""
    return bool(_NULL_PATTERN.fullmatch(text))


def is_missing_marker(text: str) -> bool:
    """Return whether `text` means missing in a column of numbers or dates.

    This is wider than `is_null`, since a marker such as NA can be a real category (North America).
    """
    return text.casefold() in _MISSING_MARKERS or is_null(text)
