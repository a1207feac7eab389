"""Builds what every form of the site is made from: its scenes, its data assets and its style sheets."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dmlexplainer.builder.assets import create_vega_asset, format_asset_script
from dmlexplainer.builder.content.listings import create_listing_job, find_listing_files
from dmlexplainer.builder.content.scene import Scene
from dmlexplainer.builder.content.scene_builder import build_scenes
from dmlexplainer.builder.esbuild import bundle_with_esbuild
from dmlexplainer.builder.figures.fonts import create_font_css, create_font_jobs
from dmlexplainer.builder.output.images import load_export_style
from dmlexplainer.builder.output.report import create_report_charts_job, create_report_shell
from dmlexplainer.builder.pyodide.runtime import create_lab_assets, create_runtime_assets, create_runtime_jobs
from dmlexplainer.builder.toolchain import ensure_node_modules, ensure_numpy_wheel
from dmlexplainer.studies.sample_files import generate_sample_files


@dataclass(frozen=True)
class Site:
    """The inputs of the pages, whether they are written as a directory or as a single file.

    Attributes:
        scenes: The built scenes, in reading order.
        assets: The source of each script that a page loads on demand, by the asset's name.
        style_sheets: The CSS of "page", "maths" and "lab". The last is empty if no scene has a code editor.
    """

    scenes: list[Scene]
    assets: dict[str, str]
    style_sheets: dict[str, str]


def build_site(
    scene_directories: Mapping[str, Path], overrides: Mapping[str, Any] = {}, include_articles: bool = True
) -> Site:
    """Build the scenes, and the assets and style sheets that their pages need.

    Args:
        scene_directories: Each scene's directory, by slug.
        overrides: The settings at which to show every scene, where they differ from its defaults.
        include_articles: Whether to build what only the articles need: the listings' output, and the assets
            for analysing a reader's file.
    """
    scene_files = {slug: directory / "simulate.py" for slug, directory in scene_directories.items()}
    article_jobs = []
    if include_articles:
        article_jobs = [
            *(create_listing_job(file.name) for file in find_listing_files()),
            create_report_charts_job(),
        ]
    toolchain_jobs = [*create_runtime_jobs(scene_files), *create_font_jobs()]
    if not all(job.is_cached() for job in toolchain_jobs):
        # Fetch or repair these once, before several workers need them at the same time.
        ensure_node_modules()
        ensure_numpy_wheel()
    scenes = build_scenes(scene_directories, overrides, [*article_jobs, *toolchain_jobs])

    has_code_editor = any(scene.has_code_editor for scene in scenes)
    assets = create_runtime_assets(scene_files, include_lazy_bundles=include_articles)
    if has_code_editor:
        assets |= create_lab_assets(scene_files)
    for scene in scenes:
        assets[f"scene-{scene.slug}"] = format_asset_script(f"scene-{scene.slug}", scene.asset_data)
    assets["vega"] = create_vega_asset()
    assets["export-style"] = format_asset_script("export-style", load_export_style())
    if include_articles:
        report_data = {"charts": create_report_charts_job().get_result(), "shell": create_report_shell()}
        assets["report"] = format_asset_script("report", report_data)
        assets["samples"] = format_asset_script("samples", generate_sample_files())

    style_sheets = {
        "page": create_font_css("serif") + create_font_css("sans") + bundle_with_esbuild("css/main.css"),
        "maths": create_font_css("maths"),
        "lab": bundle_with_esbuild("css/lab.css") if has_code_editor else "",
    }
    return Site(scenes, assets, style_sheets)
