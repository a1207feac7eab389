"""Reads the files of a built site. `site` is its directory."""

import html
import json
import re

from bs4 import BeautifulSoup


def read_scene_asset(site, slug):
    """Return the data in a scene's asset script: its panels, its result and its stored runs."""
    (path,) = site.glob(f"assets/scene-{slug}.*.js")
    _, json_argument = path.read_text().removesuffix(")").split(",", 1)  # dmlAsset("NAME",JSON)
    return json.loads(json_argument)


def read_scene_config(site, slug):
    """Return the `data-config` of the scene on its own page."""
    page = (site / "scenes" / f"{slug}.html").read_text()
    return json.loads(html.unescape(re.search(r"data-config='(.*?)'", page)[1]))


def read_meta_tags(page_path):
    """Return the `content` of a page's <meta> tags, by their `property` or `name`."""
    head = BeautifulSoup(page_path.read_text().partition("</head>")[0], "html.parser")
    return {
        tag.get("property", tag.get("name")): tag["content"] for tag in head.find_all("meta", content=True)
    }


def read_directory(directory):
    """Return the content of every file under `directory`, by its relative POSIX path."""
    files = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in files}
