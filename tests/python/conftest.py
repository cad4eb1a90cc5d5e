"""Devices on which small arrays have many seams."""

import functools
import os
import tempfile

import pytest

import widegrid as wg

os.environ.setdefault("WIDEGRID_CACHE", tempfile.mkdtemp())

OPTIONS = {
    "pages": {"limit": {"maxStorageBufferBindingSize": 8192}},
    "textures": {"storage": "texture", "limit": {"maxTextureDimension2D": 64}},
    "streaming": {"memory": "256KiB"},
}


@functools.cache
def opened(name):
    return wg.Device(**OPTIONS[name])


@pytest.fixture(params=OPTIONS)
def device(request):
    """It is the default device too, for as long as the test runs."""
    before = wg.default_device()
    wg.set_default_device(opened(request.param))
    yield opened(request.param)
    wg.set_default_device(before)
