"""Draws a Chart with Matplotlib. It is slow to import, so reach it through `charts.draw`. No global state is set."""

import io
import math
import textwrap
import threading
from collections.abc import Sequence
from itertools import cycle
from typing import Literal

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator
from numpy.typing import NDArray

from deskhand.documents.charts import GRID, INK, MUTED, PALETTE, Chart, Drawing
from deskhand.documents.fonts import fonts_for, text_width

_AXIS_WIDTH = 100  # How many Latin letters of a label fit along the horizontal axis.
_MAX_SLICES = 8
_lock = threading.Lock()  # Matplotlib's caches of text layout are shared between figures.


def plot(chart: Chart, form: Literal["png", "svg"]) -> Drawing:
    with _lock:
        sheet = _Plot(chart)
        output = io.BytesIO()
        sheet.figure.savefig(output, format=form, dpi=200, metadata={"Title": chart.title} if chart.title else None)
    return Drawing(output.getvalue(), sheet.fonts.problems)


class _Plot:
    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        words = (chart.title, chart.category_title, chart.value_title, chart.unit, *(s.name for s in chart.series))
        self.fonts = fonts_for("".join((*words, *chart.categories)))
        self.values = np.array([series.values for series in chart.series], dtype=float)
        self.colours = [colour for colour, _ in zip(cycle(PALETTE), chart.series)]
        bars = len(chart.categories) * (1 if chart.stacked else len(chart.series))
        height = min(max(4.5, 1.2 + 0.22 * bars), 14) if chart.kind == "bar" else 4.5
        self.figure = Figure(figsize=(8, height), facecolor="white", layout="constrained")
        self.figure.get_layout_engine().set(w_pad=0.15, h_pad=0.12)  # type: ignore[union-attr, call-arg]
        self.axes: Axes = self.figure.add_subplot()
        if chart.title:
            title = self._text(_wrap(chart.title, 76, 3))
            self.figure.suptitle(title, x=0.02, ha="left", color=INK, fontproperties=self._font(15, "bold"))
        if chart.kind == "pie":
            self._pie()
            return
        {"column": self._bars, "bar": self._bars, "scatter": self._points}.get(chart.kind, self._lines)()
        self._frame()
        if len(chart.series) > 1:
            self._legend()

    def _font(self, size: float = 10, weight: str = "normal") -> FontProperties:
        return FontProperties(family=list(self.fonts.families), size=size, weight=weight)

    def _text(self, text: str) -> str:
        """Two dollar signs would start a formula, and a character with no glyph would raise a warning."""
        return text.translate(dict.fromkeys(map(ord, self.fonts.missing), "□")).replace("$", r"\$")

    def _number(self, value: float, decimals: int) -> str:
        # Nudged so that a half rounds up, as it does in the spreadsheet that the reader will compare with.
        digits = f"{math.nextafter(abs(value), math.inf):,.{decimals}f}"
        sign = "−" if round(value, decimals) < 0 else ""
        before, after = self.chart.affixes
        return self._text(f"{sign}{before}{digits}{after}")

    def _labels(self, values: NDArray[np.float64]) -> list[str]:
        return ["" if math.isnan(value) else self._number(value, self.chart.decimals) for value in values]

    def _bases(self) -> NDArray[np.float64]:
        """Where each value starts. In a stack, gains pile up from zero and losses down from it."""
        values = np.nan_to_num(self.values) * self.chart.stacked
        gains, losses = values.clip(min=0).cumsum(axis=0), values.clip(max=0).cumsum(axis=0)
        return np.asarray(np.where(values < 0, losses, gains) - values)

    def _bars(self) -> None:
        count = len(self.chart.categories)
        abreast = 1 if self.chart.stacked else len(self.values)
        thickness = (0.62 if abreast == 1 else 0.78) / abreast
        is_lying = self.chart.kind == "bar"
        longest = max(len(label) for values in self.values for label in self._labels(values))
        has_room = count * abreast <= 60 if is_lying else count * abreast * (longest + 1.5) <= _AXIS_WIDTH
        is_labelled = has_room and abreast == len(self.values)
        for n, (values, base) in enumerate(zip(self.values, self._bases(), strict=True)):
            places = np.arange(count) + (n % abreast - (abreast - 1) / 2) * thickness
            bars = (self.axes.barh if is_lying else self.axes.bar)(
                places, np.nan_to_num(values), thickness, base, color=self.colours[n]
            )
            for bar in bars:  # The axis may stop at zero, but not at the start of a bar that tops a stack.
                (bar.sticky_edges.x if is_lying else bar.sticky_edges.y)[:] = [0]
            if is_labelled:
                self.axes.bar_label(bars, self._labels(values), padding=3, color=INK, fontproperties=self._font(9))
        (self.axes.set_xmargin if is_lying else self.axes.set_ymargin)(0.14 if is_lying else 0.1)
        (self.axes.axvline if is_lying else self.axes.axhline)(0, color=MUTED, linewidth=0.8)
        if is_lying:
            self.axes.set_ylim(count - 0.4, -0.6)
        else:
            self.axes.set_xlim(-0.6 - (count < 3), count - 0.4 + (count < 3))

    def _lines(self) -> None:
        places = np.arange(len(self.chart.categories))
        for values, base, colour in zip(self.values, self._bases(), self.colours, strict=True):
            tops = base + values
            if self.chart.kind == "area":
                self.axes.fill_between(places, base, tops, color=colour, alpha=0.8 if self.chart.stacked else 0.2, lw=0)
            # A value between two gaps has no line to show it.
            marker = "o" if len(places) <= 24 or np.isnan(values).any() else ""
            self.axes.plot(places, tops, color=colour, linewidth=2 if len(places) <= 100 else 1, marker=marker, ms=4)
        if self.chart.kind == "area" and np.nanmin(self.values) >= 0:
            self.axes.set_ylim(bottom=0)

    def _points(self) -> None:
        across = [float(category) for category in self.chart.categories]
        for values, colour in zip(self.values, self.colours, strict=True):
            self.axes.scatter(across, values, s=30 if len(across) < 300 else 6, color=colour, alpha=0.75, linewidths=0)

    def _pie(self) -> None:
        values = np.nan_to_num(self.values[0])
        slices = sorted(zip(values, self.chart.categories, strict=True), key=lambda pair: -pair[0])
        if len(slices) > _MAX_SLICES:
            rest = slices[_MAX_SLICES - 1 :]
            slices[_MAX_SLICES - 1 :] = [(sum(value for value, _ in rest), f"… (+{len(rest)})")]
        sizes = np.array([value for value, _ in slices])
        shares = sizes / sizes.sum()
        self.axes.pie(
            shares,
            colors=PALETTE,
            startangle=90,
            counterclock=False,
            wedgeprops={"width": 0.42, "edgecolor": "white", "linewidth": 1.5},
            autopct=lambda share: f"{share:.0f}%" if share >= 4 else "",
            pctdistance=0.79,
            textprops={"color": "white", "fontproperties": self._font(11, "bold")},
        )
        labels = [
            f"{self._text(_wrap(name, 34, 1))}\n{amount}  ·  {share:.1%}"
            for (_, name), amount, share in zip(slices, self._labels(sizes), shares, strict=True)
        ]
        keys = [Patch(color=colour) for colour in PALETTE[: len(labels)]]
        self.axes.legend(
            keys, labels, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, labelcolor=INK, prop=self._font()
        )

    def _frame(self) -> None:
        axes, chart = self.axes, self.chart
        across, along = (axes.yaxis, axes.xaxis) if chart.kind == "bar" else (axes.xaxis, axes.yaxis)
        axes.spines[:].set_visible(False)
        axes.set_axisbelow(True)
        axes.tick_params(length=0, pad=6, labelsize=10, labelcolor=MUTED, labelfontfamily=self.fonts.families)
        self._scale(along, is_whole=_decimals(self.values[~np.isnan(self.values)]) == 0)
        if chart.kind == "scatter":
            across.grid(color=GRID, linewidth=0.8)
            across.set_major_formatter(FuncFormatter(lambda value, _: f"{value:.12g}"))
        else:
            self._name_categories(across)
        for axis, title in ((across, chart.category_title), (along, chart.value_title)):
            axis.set_label_text(self._text(_wrap(title, 60, 2)), color=MUTED, fontproperties=self._font())

    def _scale(self, axis: Axis, *, is_whole: bool) -> None:
        axis.grid(color=GRID, linewidth=0.8)
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 2.5, 5, 10], integer=is_whole))
        decimals = _decimals(axis.get_majorticklocs())
        axis.set_major_formatter(FuncFormatter(lambda value, _: self._number(value, decimals)))

    def _name_categories(self, axis: Axis) -> None:
        names, step, slant = self.chart.categories, 1, 0
        room = _AXIS_WIDTH // len(names) - 1
        if self.chart.kind == "bar":
            names = tuple(_wrap(name, 34, 2 if len(names) <= 10 else 1) for name in names)
        elif max(text_width(word) for name in names for word in name.split() or [""]) <= room or room >= 11:
            names = tuple(_wrap(name, room, 3) for name in names)
        elif self.chart.kind == "column" and len(names) <= 36:
            names, slant = tuple(_wrap(name, 24, 1) for name in names), 40
        else:
            names = tuple(_wrap(name, 24, 1) for name in names)
            step = math.ceil(len(names) * (max(map(text_width, names)) + 4) / _AXIS_WIDTH)
        axis.set_ticks(range(0, len(names), step), [self._text(name) for name in names[::step]])
        for label in axis.get_ticklabels() if slant else ():
            label.set(rotation=slant, horizontalalignment="right", rotation_mode="anchor")

    def _legend(self) -> None:
        names = [_wrap(series.name, 40, 1) for series in self.chart.series]
        keys: Sequence[Artist] = [Patch(color=colour) for colour in self.colours]
        self.figure.legend(
            keys,
            [self._text(name) for name in names],
            loc="outside lower center",
            ncols=max(1, _AXIS_WIDTH // (max(map(text_width, names)) + 8)),
            frameon=False,
            handlelength=0.9,
            labelcolor=INK,
            prop=self._font(),
        )


def _decimals(values: NDArray[np.float64]) -> int:
    """The fewest decimals that show every value exactly."""
    return next((n for n in range(10) if np.allclose(values.round(n), values, rtol=1e-12, atol=1e-12)), 10)


def _wrap(text: str, width: int, lines: int) -> str:
    characters = max(2, width * len(text) // (text_width(text) or 1))
    wrapped = textwrap.wrap(text, characters)
    if len(wrapped) > lines:
        wrapped[lines - 1 :] = [" ".join(wrapped[lines - 1 :])[: characters - 1] + "…"]
    return "\n".join(wrapped)
