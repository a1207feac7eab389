"""Encoding of a discrete treatment as arms, and identification of the treated and the baseline arm."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dmlexplainer.analysis.io.parsing.parsed_column import ParsedColumn
from dmlexplainer.analysis.io.raw_column import RawColumn
from dmlexplainer.analysis.io.text import (
    NO_WORDS,
    YES_WORDS,
    is_missing_marker,
    is_null,
    make_comparison_key,
    make_label_key,
)
from dmlexplainer.analysis.messages import AnalysisRefusal, OptionReference, create_refusal
from dmlexplainer.arrays import Array
from dmlexplainer.errors import format_quoted_list, quote_value

MAX_ARMS = 12
"""Each arm is a whole analysis. A column with more values is probably an amount or an identifier."""
BLANK_LABEL = "blank"
"""The label of the arm of blank cells, by which the user can also name it."""

_UNTREATED_PATTERN = re.compile(
    r"(.*\W)?(control|ctrl|holdout|hold-out|placebo|baseline|untreated|unexposed)(\W.*)?"
    r"|none|nothing|(no|not|non|without)\W.+"
)
_TREATED_WORDS = YES_WORDS | {"treated", "treatment", "exposed", "test"}


@dataclass(frozen=True)
class Arms:
    """A treatment column as arms.

    Attributes:
        column_name: The treatment column's name.
        labels: The label of each arm.
        codes: Each row's index in `labels` as a float, with NaN where missing.
        parsed_values: Each row's parsed value, by which a numeric arm can be named.
    """

    column_name: str
    labels: list[str]
    codes: Array
    parsed_values: Array

    def find_index(self, value: str) -> int:
        """Return the index of the arm that the user named, by its label, a yes/no synonym, or its number.

        Raises:
            Refusal: If no arm matches `value`.
        """
        key = make_comparison_key(value) or BLANK_LABEL
        synonyms = next((words for words in (YES_WORDS, NO_WORDS) if key in words), ())
        for accepted_keys in ((key,), synonyms):
            for index, label in enumerate(self.labels):
                if make_comparison_key(label) in accepted_keys or make_label_key(label) in accepted_keys:
                    return index
        is_number = re.fullmatch(r"-?[\d.]*\d", key) and key.count(".") <= 1
        if is_number and not any(map(str.isalpha, "".join(self.labels))):
            matching_codes = self.codes[self.parsed_values == float(key)]  # 5 names the arm $5.00
            if len(matching_codes):
                return int(matching_codes[0])
        raise create_refusal(
            "unknown_arm",
            "{column:quoted} has no value {value:quoted}. It has {labels}.",
            column=self.column_name,
            value=value,
            labels=format_quoted_list(self.labels),
        )

    def infer_baseline_index(self, treated_index: int | None) -> int:
        """Return the index of the baseline arm, given that of the treated arm if the user named one.

        Raises:
            Refusal: If the labels do not determine it.
        """
        other_indices = [index for index in range(len(self.labels)) if index != treated_index]
        if len(other_indices) == 1:
            return other_indices[0]
        if (untreated_index := find_untreated_label(self.labels)) is not None:
            return untreated_index
        label_keys = [make_label_key(label) for label in self.labels]
        are_numbers = all(
            re.match(r"\W*\d", label) and make_label_key(label) == make_comparison_key(label)
            for label in self.labels
        )
        differ_only_by_number = len(set(label_keys)) == 1  # such as "5 mg" and "10 mg"
        if are_numbers or differ_only_by_number:
            return 0  # the lowest, since labels are sorted
        is_treated = [key in _TREATED_WORDS for key in label_keys]
        if len(self.labels) == 2 and sum(is_treated) == 1:
            return is_treated.index(False)
        raise self._create_ambiguity_refusal()

    def _create_ambiguity_refusal(self) -> AnalysisRefusal:
        labels = format_quoted_list(self.labels, MAX_ARMS)
        if len(self.labels) == 2:
            return create_refusal(
                "ambiguous_treated_arm",
                "Which value of {column:quoted} means treated: {labels}? Name it {option}.",
                column=self.column_name,
                labels=labels,
                option=OptionReference("treated"),
            )
        if np.isnan(self.codes).any():
            labels += f", or {quote_value(BLANK_LABEL)}"
        return create_refusal(
            "ambiguous_baseline_arm",
            "Which value of {column:quoted} should the others be compared with: {labels}? Name it {option}.",
            column=self.column_name,
            labels=labels,
            option=OptionReference("untreated"),
        )


def encode_arms(raw: RawColumn, parsed: ParsedColumn, treated: str | None, untreated: str | None) -> Arms:
    """Encode each distinct value as an arm.

    NA is missing unless it is named as `treated` or `untreated`. Blank cells form an arm if they are so
    named, or if there is only one other arm.
    """
    named_keys = {make_comparison_key(value) for value in (treated, untreated) if value is not None}
    if parsed.kind == "category":
        labels, codes = raw.encode_levels(
            is_missing=lambda text: (
                is_null(text) or (make_comparison_key(text) == "na" and "na" not in named_keys)
            )
        )
    else:
        labels, codes = _encode_numeric_arms(raw, parsed.values)
    missing_mask = np.isnan(codes)
    is_blank_named = named_keys & {BLANK_LABEL, ""} and BLANK_LABEL not in map(make_comparison_key, labels)
    if missing_mask.any() and (len(labels) == 1 or is_blank_named):
        labels, codes = [*labels, BLANK_LABEL], np.where(missing_mask, len(labels), codes)
    return Arms(raw.name, labels, codes, parsed.values)


def _encode_numeric_arms(raw: RawColumn, values: Array) -> tuple[list[str], Array]:
    """Return a label per distinct value, in increasing order and as first written, and each row's code."""
    unique_values, first_rows, codes = np.unique(values, return_index=True, return_inverse=True)
    texts = raw.select_rows(first_rows[~np.isnan(unique_values)]).map_texts(str).tolist()
    # A typed source stores integers as floats if any is missing, and the user knows 1.0 as 1.
    labels = [
        make_comparison_key(text) if raw.is_typed and text.endswith(".0") else text or BLANK_LABEL
        for text in texts
    ]
    return labels, np.where(np.isnan(values), np.nan, codes)


def find_untreated_label(labels: Sequence[str]) -> int | None:
    """Return the index of the label that means untreated, such as "control", if exactly one does."""
    indices = [
        index
        for index, key in enumerate(map(make_label_key, labels))
        if key in NO_WORDS
        or key == BLANK_LABEL
        or _UNTREATED_PATTERN.fullmatch(key)
        or is_missing_marker(key)
    ]
    return indices[0] if len(indices) == 1 else None
