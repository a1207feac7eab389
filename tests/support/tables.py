"""A small table of customers, and a catalogue of files derived from it with the expected result of each."""

import gzip
import io
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import expit

from dmlexplainer.analysis.io.raw_column import TEXT_DTYPE, RawColumn

CONTROLS = ["age", "income", "plan"]
CLI_OPTIONS = ["--outcome", "sales", "--treatment", "offer", "--controls", "age, income,plan"]
TRUE_EFFECT = 300
"""The effect of "offer" on "sales" in `make_customers`."""


def make_customers(n=400, seed=0):
    """Return a DataFrame of `n` customers, in which age and plan affect who gets the offer."""
    rng = np.random.default_rng(seed)
    age, income = rng.integers(18, 80, n), rng.lognormal(10.5, 0.5, n).round(2)
    plan = rng.choice(["básico", "plus", "señor"], n)
    offer = 1 * (rng.random(n) < expit((age - 50) / 20 + 0.5 * (plan == "plus")))
    sales = (1000 + 20 * age + income / 100 + TRUE_EFFECT * offer + 200 * rng.standard_normal(n)).round(2)
    return pd.DataFrame({"sales": sales, "offer": offer, "age": age, "income": income, "plan": plan})


def make_raw_column(texts, decimal_mark="."):
    """Return a column called "x" with `texts` on lines 2 onwards, as a CSV file would give it."""
    line_numbers = np.arange(2, len(texts) + 2)
    return RawColumn("x", np.array(texts, TEXT_DTYPE), line_numbers, decimal_mark=decimal_mark)


def to_csv_bytes(table, encoding="utf-8", **options):
    """Return a DataFrame as a CSV file with no index. `options` are those of `DataFrame.to_csv`."""
    return table.to_csv(**{"index": False} | options).encode(encoding)


def to_xlsx_bytes(**sheets):
    """Return a workbook with one sheet per keyword, each from a DataFrame."""
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer) as writer:
        for title, table in sheets.items():
            table.to_excel(writer, sheet_name=title, index=False)
    return buffer.getvalue()


@dataclass
class InputCase:
    """A file, and what `estimate` must do with it.

    Attributes:
        data: The file's bytes.
        matches_clean: Whether the result must equal that of `CLEAN_CSV`.
        true_effect: Otherwise, the effect that the estimate must be near, or None if it is unknown.
        expected_warning: Text that the warnings must contain.
        expected_refusal: If not empty, `estimate` must refuse with a message that contains it.
        options: Keyword arguments for `estimate` that add to or replace the default roles.
    """

    data: bytes
    matches_clean: bool = False
    true_effect: float | None = TRUE_EFFECT
    expected_warning: str = ""
    expected_refusal: str = ""
    options: dict = field(default_factory=dict)

    @property
    def arguments(self):
        """All the keyword arguments for `estimate`."""
        return {"outcome": "sales", "treatment": "offer", "controls": CONTROLS} | self.options


CUSTOMERS = make_customers()
CLEAN_CSV = to_csv_bytes(CUSTOMERS)
ROW_INDEX = np.arange(len(CUSTOMERS))


def make_modified_csv(**columns):
    """Return `CUSTOMERS` as a CSV file, with `columns` added or replaced."""
    return to_csv_bytes(CUSTOMERS.assign(**columns))


def make_extra_control_case(values, **expectations):
    """Return an `InputCase` with `values` as an additional control called "extra"."""
    return InputCase(
        make_modified_csv(extra=values), options={"controls": [*CONTROLS, "extra"]}, **expectations
    )


def format_as_euros(values):
    """Format a Series as in "1.234,50 €"."""
    return values.map(lambda value: f"{value:_.2f} €".replace(".", ",").replace("_", "."))


_WIDE_TABLE = pd.concat([CUSTOMERS[:60], pd.DataFrame(np.eye(60, 501, dtype=int)).add_prefix("x")], axis=1)
_LONG_TABLE = make_customers(3000)

INPUT_CASES = {
    "clean": InputCase(CLEAN_CSV, matches_clean=True),
    "semicolons and decimal commas": InputCase(
        to_csv_bytes(CUSTOMERS, sep=";", decimal=","), matches_clean=True
    ),
    "tabs in UTF-16": InputCase(to_csv_bytes(CUSTOMERS, "utf-16", sep="\t"), matches_clean=True),
    "BOM and CRLF": InputCase(
        to_csv_bytes(CUSTOMERS, "utf-8-sig", lineterminator="\r\n"), matches_clean=True
    ),
    "Windows-1252": InputCase(to_csv_bytes(CUSTOMERS, "cp1252"), matches_clean=True),
    "title and blank rows": InputCase(
        b"Sales, by customer,,,\n\n" + CLEAN_CSV.replace(b"\n", b"\n,,,,\n", 9), matches_clean=True
    ),
    "dollars": InputCase(make_modified_csv(sales=CUSTOMERS.sales.map("${:,.2f}".format)), matches_clean=True),
    "euros": InputCase(
        to_csv_bytes(
            CUSTOMERS.assign(
                sales=format_as_euros(CUSTOMERS.sales), income=format_as_euros(CUSTOMERS.income)
            ),
            sep=";",
        ),
        matches_clean=True,
    ),
    "percent": InputCase(
        make_modified_csv(age=CUSTOMERS.age.map("{}%".format)),
        matches_clean=True,
        expected_warning="12% is read as 0.12",
    ),
    "total row": InputCase(
        CLEAN_CSV + b"Total,1,2,3,\n",
        matches_clean=True,
        expected_warning="Skipped as totals or footnotes: line 402",
    ),
    "unlabelled total": InputCase(
        CLEAN_CSV + f"{CUSTOMERS.sales.sum()},1,,,\n".encode(), expected_refusal="total of the rows above"
    ),
    "ambiguous mark": InputCase(
        to_csv_bytes(
            CUSTOMERS.assign(
                sales=(CUSTOMERS.sales // 1).map("{:,.0f}".format), income=CUSTOMERS.income // 1 + 0
            ).astype({"income": int}),
            sep=";",
        ),
        expected_refusal="decimals or for thousands",
    ),
    "word among numbers": InputCase(
        make_modified_csv(income=CUSTOMERS.income.where(ROW_INDEX != 7, "about 9")),
        expected_refusal="“about 9” on line 9",
    ),
    "unquoted comma": InputCase(CLEAN_CSV + b"1,200,1,40,5,plus\n", expected_refusal="Line 402 has 6 cells"),
    "yes and no": InputCase(
        make_modified_csv(offer=CUSTOMERS.offer.map({1: "Yes", 0: "no"})),
        matches_clean=True,
        expected_warning="“Yes” is read as treated",
    ),
    "TRUE and false": InputCase(
        make_modified_csv(offer=CUSTOMERS.offer.map({1: "TRUE", 0: "false"})),
        matches_clean=True,
        expected_warning="“TRUE” is read as treated",
    ),
    "1 and 2": InputCase(
        make_modified_csv(offer=CUSTOMERS.offer + 1),
        matches_clean=True,
        expected_warning="“2” is read as treated",
    ),
    "unclear arms": InputCase(
        make_modified_csv(offer=CUSTOMERS.offer.map({1: "A", 0: "B"})),
        expected_refusal="Which value of “offer” means treated",
    ),
    "named arm": InputCase(
        make_modified_csv(offer=CUSTOMERS.offer.map({1: "A", 0: "B"})),
        matches_clean=True,
        options={"treated": "a"},
    ),
    "outcome as yes and no": InputCase(
        make_modified_csv(sales=np.where(CUSTOMERS.sales > 2500, "yes", "no")),
        expected_warning="“yes” is read as 1",
        true_effect=None,
    ),
    "a thousand levels": InputCase(
        to_csv_bytes(_LONG_TABLE.assign(plan=[f"town {index % 1000}" for index in range(3000)])),
        expected_warning="of the groups of “plan” there is no untreated row",
    ),
    "ID as text": make_extra_control_case(
        [f"c-{index:05}" for index in ROW_INDEX],
        matches_clean=True,
        expected_warning="Left out “extra”: it identifies rows",
    ),
    "ID as a number": make_extra_control_case(ROW_INDEX + 1000),
    "constant column": make_extra_control_case(
        7, matches_clean=True, expected_warning="Left out “extra”: it is constant"
    ),
    "repeated column": make_extra_control_case(
        CUSTOMERS.age, matches_clean=True, expected_warning="it repeats “age”"
    ),
    "missing controls": InputCase(
        make_modified_csv(
            age=CUSTOMERS.age.where(ROW_INDEX % 10 > 0), plan=CUSTOMERS.plan.where(ROW_INDEX % 7 > 0)
        ),
        expected_warning="“age” is missing in 40 rows",
    ),
    "missing outcome and treatment": InputCase(
        make_modified_csv(
            sales=CUSTOMERS.sales.where(ROW_INDEX >= 10), offer=CUSTOMERS.offer.where(ROW_INDEX < 397)
        ),
        expected_warning=f"10 rows with “sales” missing ({CUSTOMERS.offer[:10].sum()} treated, "
        f"{10 - CUSTOMERS.offer[:10].sum()} untreated) and 3 rows",
    ),
    "a code for missing": InputCase(
        make_modified_csv(age=CUSTOMERS.age.where(ROW_INDEX % 20 > 0, -9999)),
        expected_refusal="(--missing -9999)",
    ),
    "the code named": InputCase(
        make_modified_csv(age=CUSTOMERS.age.where(ROW_INDEX % 20 > 0, -9999)),
        expected_warning="“age” is missing in 20 rows",
        options={"missing": "-9999"},
    ),
    "outcome rounded": make_extra_control_case(
        CUSTOMERS.sales.round(-2), expected_refusal="“extra” is a copy of the outcome"
    ),
    "outcome is the treatment": InputCase(
        make_modified_csv(sales=5 * CUSTOMERS.offer), expected_refusal="is a copy of the treatment"
    ),
    "one giant row": InputCase(
        make_modified_csv(offer=CUSTOMERS.income.where(ROW_INDEX > 0, 1e9) + ROW_INDEX**2),
        expected_refusal="would rest on it",
    ),
    "a handful treated": InputCase(
        make_modified_csv(offer=1 * (ROW_INDEX < 4)), expected_refusal="Only 4 rows are treated in “offer”"
    ),
    "everyone treated": InputCase(make_modified_csv(offer=1), expected_refusal="everyone is treated"),
    "constant outcome": InputCase(make_modified_csv(sales=5), expected_refusal="outcome “sales” is constant"),
    "treatment copied": make_extra_control_case(
        CUSTOMERS.offer.map({1: "mailed", 0: "skipped"}),
        expected_refusal="“extra” is a copy of the treatment",
    ),
    "outcome copied": make_extra_control_case(
        np.log(CUSTOMERS.sales), expected_refusal="“extra” is a copy of the outcome"
    ),
    "threshold": InputCase(
        make_modified_csv(offer=1 * (CUSTOMERS.age > 60)), expected_refusal="threshold on “age”"
    ),
    "ATE without overlap": InputCase(
        make_modified_csv(offer=CUSTOMERS.offer * (CUSTOMERS.age > 55)),
        expected_refusal="lacks overlap",
        options={"estimand": "ate"},
    ),
    "too many controls": InputCase(
        to_csv_bytes(_WIDE_TABLE),
        expected_refusal="the limit is 500",
        options={"controls": list(_WIDE_TABLE.columns[5:])},
    ),
    "a damaged workbook": InputCase(b"PK\x03\x04" + bytes(100), expected_refusal="Save the sheet as CSV"),
    "a workbook": InputCase(
        to_xlsx_bytes(Notes=CUSTOMERS[:2][["plan", "age"]], Customers=CUSTOMERS), matches_clean=True
    ),
    "a later sheet": InputCase(
        to_xlsx_bytes(Old=CUSTOMERS[:100], New=CUSTOMERS), matches_clean=True, options={"sheet": "New"}
    ),
    "compressed": InputCase(gzip.compress(CLEAN_CSV), matches_clean=True),
    "a row of units": InputCase(
        CLEAN_CSV.replace(b"\n", b"\nUSD,(0/1),years,USD,\n", 1),
        matches_clean=True,
        expected_warning="part of the header: line 2",
    ),
    "yes or blank": InputCase(
        make_modified_csv(offer=CUSTOMERS.offer.map({1: "Yes", 0: ""})),
        matches_clean=True,
        expected_warning="blank is read as no",
    ),
    "two currencies": InputCase(
        make_modified_csv(sales=np.where(ROW_INDEX % 9 == 4, "€", "$") + CUSTOMERS.sales.astype(str)),
        expected_refusal="on line 6, while the others are in “$”",
    ),
    "one stray value": InputCase(
        make_modified_csv(offer=CUSTOMERS.offer.where(ROW_INDEX != 5, 0.5)),
        expected_refusal="on line 7, while the others are 0 or 1",
    ),
    "several arms": InputCase(
        make_modified_csv(offer=np.where(CUSTOMERS.offer, np.where(ROW_INDEX % 2, "mail", "call"), "control"))
    ),
    "arms by number": InputCase(
        make_modified_csv(offer=CUSTOMERS.offer * (1 + ROW_INDEX % 2)), options={"untreated": "0"}
    ),
    "dates with AM and PM": make_extra_control_case(
        (pd.Timestamp("2020-01-01") + pd.to_timedelta(ROW_INDEX * 37 % 4000, "h")).strftime(
            "%m/%d/%Y %I:%M %p"
        )
    ),
    "looks like time": InputCase(
        make_modified_csv(date=pd.date_range("2020-01-01", periods=400)),
        matches_clean=True,
        expected_warning="(--time)",
    ),
    "looks clustered": InputCase(
        make_modified_csv(store_id=ROW_INDEX % 25), matches_clean=True, expected_warning="(--cluster)"
    ),
    "clustered": InputCase(make_modified_csv(store=ROW_INDEX % 25), options={"cluster": "store", "seed": 5}),
    "in time": InputCase(
        make_modified_csv(day=pd.date_range("2020-01-01", periods=400).strftime("%d/%m/%Y")),
        expected_warning="Carry-over",
        options={"time": "day"},
    ),
    "trimmed": InputCase(
        CLEAN_CSV,
        expected_warning="The result describes the",
        options={"trim": 0.2, "estimand": "ate", "by": "age"},
    ),
}
