"""A page to draw on from the top down, in inches, that ends up just as tall as its contents."""

import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from matplotlib import rc_context, rcdefaults, rcParams
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox

from solver.charts.layout import packed
from solver.charts.words import capital

# One hue, so that every difference is also one of lightness: it survives grey print and any eye.
INK, MUTED, NAVY, PALE, WHITE = "#16202c", "#556170", "#17406d", "#f1f3f6", "#ffffff"
BLUES: Any = LinearSegmentedColormap.from_list("blues", ["#eef5fc", "#8dbbe6"])

MARGIN = 0.45
POINT = 1 / 72
DPI, MAX_PIXELS = 160, 8000

_STYLE: dict[Any, Any] = {
    "font.family": "DejaVu Sans",
    "text.parse_math": False,  # a dollar sign is a dollar sign
    "pdf.fonttype": 42,
    "svg.hashsalt": "guts",  # with no dates either, the same chart is the same file
}
_NO_DATE = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}


@contextmanager
def house_style() -> Iterator[None]:
    """Make and save every figure inside this, so that no setting of the user's reaches it."""
    with rc_context(), warnings.catch_warnings():
        rcdefaults()
        rcParams.update(_STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the gap shows in the figure
        yield


def figure_bytes(figure: Figure, form: str) -> bytes:
    """As pdf, png or svg."""
    file, dpi = io.BytesIO(), min(DPI, MAX_PIXELS / max(figure.get_size_inches()))
    figure.savefig(file, format=form, dpi=dpi, facecolor=WHITE, metadata=_NO_DATE[form])
    return file.getvalue()


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, bold: bool = False) -> float:
    font = FontProperties(family="DejaVu Sans", size=size, weight="bold" if bold else "normal")
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] * POINT


def wrapped(text: str, width: float, size: float, bold: bool = False) -> list[str]:
    lines = packed(text.split(), lambda words: text_width(" ".join(words), size, bold) <= width)
    return list(map(" ".join, lines))


class Paper:
    """Positions are from the top left of the margins. `y` is the top of the unused part."""

    def __init__(self, width: float) -> None:
        self.width = width
        self.y = 0.0
        self.figure = Figure()
        self._plots: dict[Axes, Bbox] = {}
        self._inches = Affine2D()  # set once the height is known
        self._transform = self._inches + self.figure.dpi_scale_trans

    def text(
        self, x: float, y: float, text: str, size: float, bold: bool = False, **style: Any
    ) -> None:
        """Given `room=`, it shrinks to be no wider than that."""
        if width := text_width(text, size, bold):
            size *= min(1, style.pop("room", width) / width)
            usual: dict[str, Any] = {"color": INK, "ha": "center", "va": "center_baseline"}
            weight = "bold" if bold else "normal"
            self.figure.text(
                x, y, text, size=size, weight=weight, transform=self._transform, **usual | style
            )

    def box(self, x: float, y: float, width: float, height: float, colour: Any) -> None:
        self.figure.add_artist(
            Rectangle((x, y), width, height, facecolor=colour, lw=0, transform=self._transform)
        )

    def axes(self, x: float, y: float, width: float, height: float) -> Axes:
        axes = self.figure.add_axes((0, 0, 1, 1))
        self._plots[axes] = Bbox([[x, y + height], [x + width, y]])
        return axes

    def paragraph(self, text: str, size: float, bold: bool = False, colour: str = MUTED) -> None:
        for line in wrapped(text, self.width, size, bold):
            height = 1.45 * size * POINT
            self.text(0, self.y + height / 2, line, size, bold, color=colour, ha="left")
            self.y += height

    def heading(self, title: str, subject: str, rules: str) -> None:
        self.paragraph(title, 20, bold=True, colour=NAVY)
        self.paragraph(subject, 12, colour=INK)
        self.paragraph(capital(rules), 9.5)
        self.y += 0.16

    def notes(self, notes: Iterable[str]) -> None:
        self.y += 0.12
        for note in notes:
            self.paragraph(note, 8)

    def finish(self, form: str) -> bytes:
        return figure_bytes(self.page(), form)

    def page(self, shape: tuple[float, float] | None = None) -> Figure:
        """The finished figure. Given a `shape`, the contents are scaled to fill such a page."""
        width, height = shape or (self.width + 2 * MARGIN, self.y + 2 * MARGIN)
        scale = min((width - 2 * MARGIN) / self.width, (height - 2 * MARGIN) / self.y)
        self.figure.set_size_inches(width, height)
        left = (width - scale * self.width) / 2
        self._inches.scale(scale, -scale).translate(left, height - MARGIN)
        for text in self.figure.texts:
            text.set_fontsize(scale * float(text.get_fontsize()))
        for axes, place in self._plots.items():
            axes.set_position(place.transformed(self._transform - self.figure.transFigure))
        return self.figure
