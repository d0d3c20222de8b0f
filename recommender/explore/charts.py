"""The report's charts, as SVG to put in a page. Labels stay text, and are never read as maths."""

import io
import warnings
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, Concatenate, ParamSpec

import matplotlib
import numpy as np
import pandas as pd
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullLocator, PercentFormatter

from tunegraph.graph.arrays import Ints
from tunegraph.graph.text import printable

_P = ParamSpec("_P")

_MAIN, _PALE, _ACCENT, _INK, _RULE = "#0b6e75", "#8fc1c4", "#d9622b", "#4b5563", "#e3e6ea"
_WIDTH, _HEIGHT, _ROW_HEIGHT = 5.2, 2.8, 0.22  # Inches.
_BINS = 28
_WIDEST_LINEAR = 100
_TALLEST_LINEAR = 500
_CURVE_POINTS = 300
_LABEL_CHARACTERS = 36
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "tunegraph",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.edgecolor": _RULE,
    "grid.color": _RULE,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], _INK),
}


def _chart(draw: Callable[Concatenate[Axes, _P], None]) -> Callable[_P, Markup]:
    """Turn a function that draws on axes into one that returns SVG."""

    @wraps(draw)
    def render(*arguments: _P.args, **options: _P.kwargs) -> Markup:
        svg = io.StringIO()
        with matplotlib.rc_context(), warnings.catch_warnings():
            matplotlib.rcdefaults()  # A user's own settings may turn on TeX.
            matplotlib.rcParams.update(_STYLE)
            # The web browser draws the text, with fonts that matplotlib lacks.
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            figure = Figure(figsize=(_WIDTH, _HEIGHT), layout="constrained")
            draw(figure.subplots(), *arguments, **options)
            nothing = dict.fromkeys(["Creator", "Date", "Format", "Type"])
            figure.savefig(svg, format="svg", transparent=True, metadata=nothing)
        return Markup(svg.getvalue()[svg.getvalue().index("<svg") :])

    return render


@_chart
def histogram(axes: Axes, counts: Ints, counted: str, among: str) -> None:
    """How positive counts are spread, with a line at the mean. A wide range gets a log scale."""
    least, most = int(counts.min()), int(counts.max())
    if most - least <= _WIDEST_LINEAR:
        width = 1 + (most - least) // _BINS
        edges = np.arange(least, most + width + 1, width) - 0.5
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
        axes.set(xlabel=counted)
    else:
        edges = np.unique(np.geomspace(least, most + 1, _BINS).round())
        axes.set(xscale="log", xlabel=f"{counted} (log scale)")
        axes.xaxis.set_major_locator(LogLocator(subs=[1] if most > 1000 * least else [1, 2, 5]))
        axes.xaxis.set_minor_locator(NullLocator())
    heights, _ = np.histogram(counts, edges)
    axes.bar(edges[:-1], heights, np.diff(edges), align="edge", color=_MAIN, edgecolor="white")
    axes.axvline(counts.mean(), color=_ACCENT, linewidth=1.2, label=f"mean {counts.mean():,.1f}")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    _count_upwards(axes, heights, among)
    axes.legend(frameon=False, loc="lower right", bbox_to_anchor=(1, 0.97))


@_chart
def rating_histogram(axes: Axes, ratings: "pd.Series[float]") -> None:
    heights, _ = np.histogram(ratings, bins=11, range=(-5, 105))
    axes.bar(np.arange(0, 101, 10), heights, 9, color=_MAIN)
    axes.set(xlabel="rating, to the nearest 10")
    _count_upwards(axes, heights, "ratings")


@_chart
def long_tail(axes: Axes, listeners: Ints, noun: str) -> None:
    """The share of all listening that goes to the most heard items."""
    shares = np.r_[0, np.cumsum(np.sort(listeners)[::-1])] / listeners.sum()
    ranks = np.unique(np.r_[0, np.geomspace(1, len(listeners), _CURVE_POINTS).round()]).astype(int)
    axes.fill_between(ranks / len(listeners), shares[ranks], color=_PALE, alpha=0.35, linewidth=0)
    axes.plot(ranks / len(listeners), shares[ranks], color=_MAIN, linewidth=2)
    axes.plot([0, 1], [0, 1], color=_INK, linewidth=0.8, linestyle=":", label="if all were equal")
    axes.set(xlim=(0, 1), ylim=(0, 1.02), xlabel=f"{noun}, most heard first", ylabel="of listening")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid()
    axes.legend(frameon=False, loc="lower right")


@_chart
def bars(
    axes: Axes,
    labels: Sequence[str],
    values: Sequence[float],
    unit: str,
    *,
    style: str = "{:,.0f}",
    margins: Sequence[Sequence[float]] | None = None,
) -> None:
    """A bar for each label, from the top down, with its value and any margins below and above."""
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.set_figheight(0.6 + _ROW_HEIGHT * len(labels))
    places = np.arange(len(labels))
    lines = {"ecolor": _ACCENT, "linewidth": 1.2, "capsize": 2}
    drawn = axes.barh(places, values, 0.7, color=_MAIN, xerr=margins, error_kw=lines)
    axes.bar_label(drawn, [style.format(value) for value in values], padding=4)
    axes.set_yticks(places, [_label(label) for label in labels])
    axes.set(ylim=(len(labels) - 0.4, -0.6), xlabel=unit, xticks=[])
    axes.margins(x=0.16)
    axes.spines["bottom"].set_visible(False)


def _count_upwards(axes: Axes, heights: Ints, among: str) -> None:
    """Label the vertical axis, which gets a log scale where short bars would not be seen."""
    if heights.max() > _TALLEST_LINEAR * heights[heights > 0].min():
        axes.set(yscale="log", ylim=(0.6, None), ylabel=f"{among} (log scale)")
        axes.yaxis.set_minor_locator(NullLocator())
    else:
        axes.set(ylabel=among)
        axes.locator_params(axis="y", integer=True, nbins=5)
    axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    axes.grid(axis="y")


def _label(name: str) -> str:
    text = printable(name)
    return text if len(text) <= _LABEL_CHARACTERS else f"{text[: _LABEL_CHARACTERS - 1]}…"
