"""Runs the axe accessibility checker in a page."""

from dmlexplainer.builder.paths import SITE_DIRECTORY

AXE_SCRIPT = SITE_DIRECTORY / "node_modules" / "axe-core" / "axe.min.js"


def find_axe_violations(page, **options):
    page.add_script_tag(path=AXE_SCRIPT)
    # A chart is one labelled image, and walking through its thousands of marks takes axe minutes.
    result = page.evaluate(
        "o => axe.run({ exclude: ['svg'] }, { resultTypes: ['violations'], ...o })", options
    )["violations"]
    return [(v["id"], v["nodes"][0]["html"][:150]) for v in result]
