"""Drives the form on your-data.html."""

CLEAR_RESTORED_CHOICES = """() => {
    for (const field of document.querySelectorAll("details [name], [data-column]"))
        field.value = field.defaultValue ?? "";
    document.querySelector(".more-treatments").replaceChildren();
}"""


def submit_file(page, data, outcome="sales", treatment="offer", controls=(), name="table.csv", **options):
    """Choose a file of the bytes `data`. Unless it is refused, fill in the form and press Estimate."""
    page.evaluate("document.querySelector('dml-upload').dataset.state = ''")
    page.set_input_files("[type=file]", {"name": name, "mimeType": "text/csv", "buffer": data})
    page.wait_for_selector("dml-upload:is([data-state=ready], [data-state=error])")
    if page.is_visible("form"):
        page.evaluate("document.querySelector('form details').open = true")
        page.evaluate(CLEAR_RESTORED_CHOICES)
        for field, value in {"sheet": None, "outcome": outcome, "treatment": treatment, **options}.items():
            if page.locator(f"input[name={field}]").count():
                page.fill(f"[name={field}]", str(value))
            elif value:
                page.select_option(f"[name={field}]", value)
                page.wait_for_selector("dml-upload[data-state=ready]")
        page.eval_on_selector_all(
            "[name=controls]",
            "(all, names) => all.forEach(box => box.checked = names.includes(box.value))",
            list(controls),
        )
        page.click("form .primary")


def wait_for_analysis(page):
    """Wait for the analysis to end, and return its state: "done" or "error"."""
    return page.wait_for_selector("dml-upload:is([data-state=done], [data-state=error])").get_attribute(
        "data-state"
    )
