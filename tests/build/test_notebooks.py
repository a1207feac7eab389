"""The two published notebooks run, and show what their text says."""

import re

import nbformat
import pytest
from nbclient import NotebookClient


def execute_notebook(path):
    """Run a notebook, check that its outputs are clean, short and illustrated, and return their text."""
    notebook = nbformat.read(path, 4)
    NotebookClient(notebook, timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    texts = [output.get("text") or output.data["text/plain"] for output in outputs]
    assert max(map(len, texts)) < 1500
    assert sum("<img" in output.get("data", {}).get("text/html", "") for output in outputs) >= 3
    return "\n".join(texts)


def test_spend_notebook_shows_that_cross_fitting_removes_the_bias(site):
    text = execute_notebook(site / "notebooks" / "spend.ipynb")
    one_fold_mean, five_fold_mean = map(float, re.findall(r"(?m)^[15] +(\S+) +\S+$", text))
    assert (one_fold_mean, five_fold_mean) == pytest.approx((0.25, 0.5), abs=0.04)


def test_campaign_notebook_shows_that_one_correct_model_suffices(site):
    text = execute_notebook(site / "notebooks" / "campaign.ipynb")
    table_rows = re.findall(r"(?m)^(?:curved|straight) +(.+)$", text)
    *biases_with_a_correct_model, bias_with_neither = map(float, " ".join(table_rows).split())
    assert bias_with_neither > 0.06
    assert biases_with_a_correct_model == pytest.approx([0, 0, 0], abs=0.02)
    assert re.search(r"corrected (\S+); the fit says \1\.", text)
