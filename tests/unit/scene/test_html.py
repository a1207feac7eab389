"""HTML fragments never contain markup that came from text."""

from hypothesis import given
from hypothesis import strategies as st

from dmlexplainer.scene import el


@given(st.text())
def test_el_escapes_children_and_attributes(text):
    markup = el("p", text, el("b", text), title=text)

    assert markup.count("<") == 4
    assert markup.count('"') == 2
