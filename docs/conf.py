"""Sphinx's settings for the manual's site, which `make site` builds into build/site.

The pages are plain GitHub Markdown. The site is rooted where the repository is, so a relative link
means the same in both. The README is the home page, and its section "Manual" is the navigation:
a page that is not listed there fails the build, as does a broken link or anchor.
"""

import re
import shutil
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

project = "Firth"
extensions = ["myst_parser"]
root_doc = "README"
include_patterns = ["README.md", "docs/**"]
exclude_patterns = [".*", "build"]
source_suffix = {".md": "markdown"}
myst_heading_anchors = 4
highlight_language = "text"
smartquotes = False  # It would turn the -- of a flag into a dash.

html_theme = "furo"
html_title = "Firth"
html_copy_source = False
html_show_copyright = False
html_use_index = False


def add_navigation(app: Sphinx, page: str, source: list[str]) -> None:
    """Makes a table of contents of each heading under "Manual", with its table's first column."""
    if page != root_doc:
        return
    manual = source[0].partition("\n## Manual\n")[2].partition("\n## ")[0]
    for section in manual.split("\n### ")[1:]:
        links = re.findall(r"^\| \[(.+?)\]\((.+?)\.md\)", section, re.MULTILINE)
        entries = "".join(f"{title} <{path}>\n" for title, path in links)
        caption = section.partition("\n")[0]
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{entries}```\n"


def unlink_folders(app: Sphinx, document: nodes.document) -> None:
    """GitHub can show a folder of source files, and the site cannot: it keeps the link's text."""
    for link in list(document.findall(nodes.Element)):
        target = link.get("reftarget")
        if target and (Path(document["source"]).parent / target).is_dir():
            link.replace_self(link.children)


def copy_home_page(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        shutil.copyfile(app.outdir / "README.html", app.outdir / "index.html")


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_navigation)
    app.connect("doctree-read", unlink_folders)
    app.connect("build-finished", copy_home_page)
