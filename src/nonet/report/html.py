"""What all of nonet's pages are made of: templates, tables, pictures, and the page around them."""

import base64
from collections.abc import Mapping

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from nonet.report.words import METRICS, colour, listed, percent, score, title
from nonet.wording import counted

_MEDIA = {"png": "image/png", "svg": "image/svg+xml"}


def page(heading: str, body: Markup, *, kind: str = "report", simulated: bool = False) -> str:
    """Return a whole HTML page that needs no other file and no network."""
    return str(render("page.html", heading=heading, body=body, kind=kind, simulated=simulated))


def render(template: str, /, **values: object) -> Markup:
    """Fill a file of `report/templates`. Every value but `Markup` is escaped."""
    return Markup(_TEMPLATES.get_template(template).render(values))


def table(
    rows: pd.DataFrame, *, search: str = "", formats: Mapping[str, str] | None = None
) -> Markup:
    """Return a table that sorts by any column, and has a search box if `search` labels one.

    `formats` maps columns of numbers to format strings such as `"{:.0%}"`.
    """
    numeric = set(rows.select_dtypes("number"))
    defaults = dict.fromkeys(numeric, "{:.3g}") | dict.fromkeys(
        rows.select_dtypes("integer"), "{:,}"
    )
    patterns = defaults | dict(formats or {})
    cells = [
        rows[name].astype(object).map(patterns[name].format, "ignore").fillna("–")
        if name in numeric
        else rows[name].astype(object).fillna("")
        for name in rows
    ]
    return render(
        "table.html",
        headings=list(rows),
        numeric=[name in numeric for name in rows],
        rows=zip(*cells, strict=True),
        search=search,
    )


def picture(image: bytes, words: str, *, suffix: str = "png", download: str = "") -> Markup:
    """Return a PNG or SVG `image` above its caption, with a link to save it as `download`."""
    url = f"data:{_MEDIA[suffix]};base64,{base64.b64encode(image).decode()}"
    return render("picture.html", url=url, words=words, suffix=suffix, download=download)


_TEMPLATES = Environment(
    loader=PackageLoader("nonet.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(
    listed=listed,
    approach_title=title,
    approach_colour=colour,
    metric_title=METRICS.__getitem__,
    thousands="{:,.0f}".format,
    counted=counted,
    percent=percent,
    score=score,
)
