"""A report in a notebook."""

import html


class Report:
    """A page that shows a model. A notebook displays it, and its attribute `html` is its text."""

    def __init__(self, page: str) -> None:
        self.html = page

    def __repr__(self) -> str:
        return f"<firth report: {len(self.html):,} characters of HTML>"

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 860px; border: 0"
        page = html.escape(self.html)
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'
