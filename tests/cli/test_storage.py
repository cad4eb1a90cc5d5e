"""`bench storage`, and how `--storage auto` follows it."""

import json
from pathlib import Path

import pytest

PLAN = ["plan", "--shape", "100x100"]


def test_auto_follows_the_record(widegrid):
    before = widegrid.json(*PLAN)
    assert before["storage"] == "buffer"
    assert "widegrid bench storage" in before["reason"]

    result = widegrid.json("bench", "storage", "--repeats", "1")["storage"]
    rates, record = result["cells_per_second"], result["record"]
    assert list(rates) == ["one binding", "dynamic offsets", "bind group a page", "textures"]
    after = widegrid.json(*PLAN)
    assert (after["storage"], after["reason"]) == (record["storage"], record["reason"])
    file = Path(record["file"])
    ratios = {key: rates["textures"][key] / rates["one binding"][key] for key in ["streaming", "stencil"]}
    assert json.loads(file.read_text()) == pytest.approx(ratios)

    file.write_text('{"streaming": 1.5, "stencil": 1.5}')
    assert widegrid.json(*PLAN)["storage"] == "texture"


def test_lowered_limits_are_not_recorded(widegrid):
    text = widegrid("bench", "storage", "--repeats", "1", "--limit", "maxBufferSize=64KiB").stdout
    assert "\ndynamic offsets " in text
    assert "Not recorded" in text
    assert "widegrid bench storage" in widegrid.json(*PLAN)["reason"]
