"""Subsets the fonts to the characters in use, and inlines them, since a sandboxed frame cannot fetch them."""

import base64
import io
import logging
from pathlib import Path
from typing import Any, NamedTuple

from dmlexplainer.builder.cache.jobs import Job
from dmlexplainer.builder.cache.store import compute_digest
from dmlexplainer.builder.toolchain import compute_lock_key, ensure_node_modules

_LATIN = "".join(map(chr, range(32, 127))) + "\u00a0£°±²³·¼½×àáäçèéíñóöü–—‘’“”•…€−"
_GREEK = "ΓΔΣαβδεθκλμνπρστφψ"
_ARROWS = "←↑→↓"
_UNICODE_RANGES = {_GREEK: "unicode-range:U+370-3FF;", _ARROWS: "unicode-range:U+2190-2193;"}
_MATH_SYMBOLS = "←→↔≈≠≤≥√∑∣∞⊥′ℓℎ‖∼⋅∂✓✗^ˆ˜¯‾\u0302\u0303\u0304"
# A browser renders a MathML letter as its mathematical italic code point: these are all the Latin and Greek.
_MATH_ITALICS = "".join(map(chr, [*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C)]))
_MATH_UPRIGHT_GREEK = "".join(map(chr, range(0x391, 0x3CA))) + "ϑϕϖϱϵ∇"

_SERIF_FILE = "@fontsource-variable/source-serif-4/files/source-serif-4-{}-wght-{}.woff2"
_SANS_FILE = "@fontsource-variable/source-sans-3/files/source-sans-3-{}-wght-normal.woff2"
_MATH_FILE = "@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2"

_REGULAR, _SEMIBOLD = 400, 600

# Record ids in OpenType's "name" table.
_FAMILY_NAME_ID = 1
_FACE_NAME_IDS = (3, 4, 6)  # the unique identifier, the full name and the PostScript name
_TYPOGRAPHIC_FAMILY_NAME_ID = 16


class FontFace(NamedTuple):
    """One @font-face rule of the family "Explainer FAMILY". `file` is relative to node_modules."""

    family: str
    file: str
    weight: int
    characters: str


_SEMIBOLD_SERIF = FontFace("Serif", _SERIF_FILE.format("latin", "normal"), _SEMIBOLD, _LATIN)
_FACE_GROUPS = {
    "serif": [
        FontFace("Serif", _SERIF_FILE.format("latin", "normal"), _REGULAR, _LATIN),
        _SEMIBOLD_SERIF,
        FontFace("Serif", _SERIF_FILE.format("latin", "italic"), _REGULAR, _LATIN),
        FontFace("Serif", _SERIF_FILE.format("greek", "normal"), _REGULAR, _GREEK),
    ],
    "sans": [
        FontFace("Sans", file, weight, characters)
        for file, characters in [
            (_SANS_FILE.format("latin"), _LATIN),
            (_SANS_FILE.format("greek"), _GREEK),
            (_MATH_FILE, _ARROWS),
        ]
        for weight in (_REGULAR, _SEMIBOLD)
    ],
    "maths": [
        FontFace("Math", _MATH_FILE, _REGULAR, _LATIN + _MATH_SYMBOLS + _MATH_UPRIGHT_GREEK + _MATH_ITALICS)
    ],
}


def create_font_jobs() -> list[Job]:
    """Create a subsetting job for every face. Each job's result is a WOFF2 file in base64."""
    return [_create_face_job(face) for faces in _FACE_GROUPS.values() for face in faces]


def create_font_css(group_name: str) -> str:
    """Return the @font-face rules, with data: URLs, of the group "serif", "sans" or "maths"."""
    rules = []
    for face in _FACE_GROUPS[group_name]:
        style = "italic" if "italic" in face.file else "normal"
        descriptors = f'font-family:"Explainer {face.family}";font-weight:{face.weight};font-style:{style};'
        descriptors += _UNICODE_RANGES.get(face.characters, "")
        url = f"data:font/woff2;base64,{_create_face_job(face).get_result()}"
        rules.append(f"@font-face{{{descriptors}src:url({url})}}")
    return "".join(rules)


def write_truetype_fonts(directory: Path) -> None:
    """Write the fonts of PNG images to `directory`: the sans in both weights, and the semibold serif."""
    from fontTools.merge import Merger, Options

    # The rasterizer takes one file per family and weight, so the subsets of each are merged.
    sans_fonts = [
        [face for face in _FACE_GROUPS["sans"] if face.weight == weight] for weight in (_REGULAR, _SEMIBOLD)
    ]
    for index, faces in enumerate([*sans_fonts, [_SEMIBOLD_SERIF]]):
        files = [io.BytesIO(base64.b64decode(_create_face_job(face).get_result())) for face in faces]
        Merger(Options(drop_tables=["STAT", "BASE", "MATH"])).merge(files).save(directory / f"{index}.ttf")


def _create_face_job(face: FontFace) -> Job:
    return Job(compute_digest(compute_lock_key(), repr(face)), _subset_font, (face,))


def _subset_font(face: FontFace) -> str:
    from fontTools import subset
    from fontTools.ttLib import TTFont
    from fontTools.varLib.instancer import instantiateVariableFont

    logging.getLogger("fontTools").setLevel(logging.ERROR)
    font: Any = TTFont(ensure_node_modules(face.file) / face.file, recalcTimestamp=False)
    subsetter = subset.Subsetter(
        subset.Options(layout_features=["kern", "tnum", "lnum", "ssty"], hinting=False)
    )
    subsetter.populate(text=face.characters)
    subsetter.subset(font)
    if "fvar" in font:  # a variable font
        font = instantiateVariableFont(font, {"wght": face.weight})
    _rename_font(font, face)
    output = io.BytesIO()
    font.flavor = "woff2"
    font.save(output)
    return base64.b64encode(output.getvalue()).decode()


def _rename_font(font: Any, face: FontFace) -> None:
    """Replace the font's names, which its licence reserves for unmodified copies."""
    for record in font["name"].names:
        if record.nameID == _FAMILY_NAME_ID:
            record.string = f"Explainer {face.family}"
        elif record.nameID in _FACE_NAME_IDS:
            record.string = f"Explainer{face.family}-{face.weight}"
    font["name"].removeNames(nameID=_TYPOGRAPHIC_FAMILY_NAME_ID)
