"""Pictures of arrays."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from numpy.typing import ArrayLike

from . import _core
from ._arguments import pair, whole_number
from ._array import Array, asarray
from ._choice import choose


class RenderOptions(TypedDict, total=False):
    """The keywords of `render`. None leaves one at its default."""

    show: Literal["automatic", "values", "magnitude", "colour", "bits"] | None
    colormap: str | None
    range: tuple[float, float] | None
    logarithmic: bool | None
    colorbar: bool | None
    contours: float | None
    slice_axis: int | None
    slice: int | None
    columns: int | None
    width: int | None
    height: int | None
    center: tuple[float, float] | None
    zoom: float | None


_READERS: dict[str, Callable[[str, Any], object]] = {
    "show": lambda name, value: choose(_core.Show, value, name),
    "colormap": lambda _, value: str(value),
    **dict.fromkeys(["range", "center"], pair),
    **dict.fromkeys(["logarithmic", "colorbar"], lambda _, value: bool(value)),
    **dict.fromkeys(["contours", "zoom"], lambda _, value: float(value)),
    **dict.fromkeys(["slice", "columns"], whole_number),
    **dict.fromkeys(["slice_axis", "width", "height"], lambda name, value: whole_number(name, value, 32)),
}


def draw(picture: _core.Picture, options: RenderOptions) -> Array:
    """Renders with the options laid over the picture's own style."""
    view: dict[str, Any] = {}
    given: dict[str, Any] = dict(options)
    for name, value in given.items():
        if name not in _READERS:
            raise TypeError(f"render has no option {name!r}; it has {', '.join(_READERS)}")
        if value is None:
            continue
        if hasattr(picture.style, name):
            setattr(picture.style, name, _READERS[name](name, value))
        else:
            view[name] = _READERS[name](name, value)
    return Array(_core.render(picture, **view))


def render(array: ArrayLike, **options: Unpack[RenderOptions]) -> Array:
    """A picture of an array of any size, as uint8 sRGB of the shape (height, width, 4).

    show: what a cell is: "values", "magnitude", "colour" or "bits". By default it follows from the array.
    colormap: one of `colormaps()`.
    range: the ends of the colour bar. By default, those of the finite cells.
    logarithmic, colorbar: whether the scale is logarithmic, and whether it is shown.
    contours: the spacing of contour lines.
    slice_axis, slice: the plane of a volume. By default, the middle one along axis 0.
    columns: with "bits", the cells of a row.
    width, height: in pixels, with the colour bar.
    center, zoom: the (row, column) in the middle of the picture, and its enlargement. At 1, everything fits.
    """
    return draw(_core.Picture(asarray(array).handle), options)


def colormaps() -> list[str]:
    """The names that `render` takes as its `colormap`."""
    return _core.colormaps()


def thumbnail(picture: Callable[[], _core.Picture]) -> bytes | None:
    """A PNG of a modest size for a notebook, or None if there is nothing that can be drawn."""
    import tempfile  # Slow to import, and only notebooks need it.

    try:
        image = _core.thumbnail(picture())
    except _core.InputError:
        return None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "picture.png")
        _core.save(image, path, None)
        return path.read_bytes()
