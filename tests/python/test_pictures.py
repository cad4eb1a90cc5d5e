import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter

import widegrid as wg


def shown(thing, tmp_path):
    """The pixels that Jupyter would show, or None."""
    formats, _ = DisplayFormatter().format(thing)
    assert "text/plain" in formats
    if "image/png" not in formats:
        return None
    (tmp_path / "shown.png").write_bytes(formats["image/png"])
    return wg.load(tmp_path / "shown.png").numpy()


def test_colours_are_kept(device):
    image = np.random.default_rng(0).integers(0, 256, (40, 60, 3), np.uint8)
    array = wg.asarray(image, device=device)
    picture = wg.render(array, width=60, height=40)
    assert (picture.shape, picture.dtype) == ((40, 60, 4), np.uint8)
    np.testing.assert_array_equal(picture.numpy()[..., :3], image)
    corner = wg.render(array, width=30, height=20, zoom=2, center=(10, 45))
    np.testing.assert_array_equal(corner.numpy()[..., :3], image[:20, 30:])


def test_style():
    volume = np.zeros((16, 5, 16), np.float32)
    volume[:, 1] = 10

    def grey(**options):
        picture = wg.render(
            volume, colormap="grey", colorbar=False, width=140, height=140, slice_axis=1, **options
        )
        (level,) = np.unique(picture.numpy()[..., 1])
        return level

    assert "grey" in wg.colormaps()
    assert (
        grey(range=(0, 10)) < grey(range=(0, 100), slice=1) < grey(range=(1, 100), slice=1, logarithmic=True)
    )


def test_refusals():
    plane = np.zeros((4, 4), np.float32)
    with pytest.raises(TypeError, match="no option 'cmap'"):
        wg.render(plane, cmap="grey")
    for options, text in [
        ({"colormap": "jet"}, "jet"),
        ({"show": "all"}, "magnitude"),
        ({"width": -1}, "width"),
        ({"range": (1, 2, 3)}, "two numbers"),
        ({"contours": 0}, "spacing"),
        ({"columns": 3}, "bits"),
    ]:
        with pytest.raises(ValueError, match=text):
            wg.render(plane, **options)


@pytest.mark.parametrize("shape", [(3, 3), (1500, 1700), (50000, 2), (2, 50000), (100000,), (6, 20, 30)])
def test_jupyter_shows_a_modest_picture(shape, tmp_path):
    pixels = shown(wg.asarray(np.arange(np.prod(shape), dtype=np.float32).reshape(shape)), tmp_path)
    assert 100 <= pixels.shape[0] <= 480
    assert 100 <= pixels.shape[1] <= 640
    assert len(np.unique(pixels[:, :16])) > 3


def test_jupyter_shows_a_rendering_as_it_is(tmp_path):
    picture = wg.sim.Life(shape=(30, 40)).render(width=700)
    np.testing.assert_array_equal(shown(picture, tmp_path), picture.numpy())
    assert shown(wg.sim.Life(shape=(30, 40)), tmp_path).shape[0] <= 480


@pytest.mark.parametrize(
    "host",
    [np.zeros((0, 4)), np.zeros(()), np.zeros((2, 2, 2, 2, 5)), np.zeros(4, [("a", "f4"), ("b", "i4")])],
)
def test_jupyter_falls_back_to_text(host, tmp_path, capsys):
    assert shown(wg.asarray(host), tmp_path) is None
    assert capsys.readouterr() == ("", "")
