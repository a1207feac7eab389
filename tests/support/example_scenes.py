"""Copies of the example scenes in docs/example, for tests that edit them."""

import shutil

from dmlexplainer.resources import get_content_directory

EXAMPLE_DIRECTORY = get_content_directory() / "docs" / "example"


def copy_edited_scene(slug, parent_directory, file_name, old_text, new_text):
    """Copy an example scene into `parent_directory`, and replace the first `old_text` in one of its files.

    Returns:
        The location of the edit as an error message gives it: "PATH, line N: ".
    """
    shutil.copytree(EXAMPLE_DIRECTORY / slug, parent_directory / slug)
    path = parent_directory / slug / file_name
    source = path.read_text()
    line_number = source[: source.index(old_text)].count("\n") + 1
    path.write_text(source.replace(old_text, new_text, 1))
    return f"{path}, line {line_number}: "
