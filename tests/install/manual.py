"""The manual's fenced blocks, made small enough for a CPU device, and the files that they read."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["README.md", "web/README.md", *sorted(str(p.relative_to(ROOT)) for p in ROOT.glob("docs/**/*.md"))]
TUTORIALS = [page for page in PAGES if "tutorials" in page]

# A tutorial runs as it is written. In other pages, these patterns are replaced.
SMALLER = {
    "sh": {
        r"(?m)^(?!widegrid plan)(.* --shape (?:u=)?)\d+x\d+ ": r"\g<1>48x64 ",
        r"256x256x256": "16x16x16",
        r"100x512x512": "3x4x5",
        r"--count 2e7": "--count 2e3",
        r"--center 120000,80000": "--center 12,8",
        r"--steps \d{3,}": "--steps 20",
        r"(?m)^(?!.*--steps)(widegrid sim \w+)": r"\1 --steps 4",
        r"widegrid bench storage": "widegrid bench storage --small --repeats 1",
        r"(?m)^widegrid bench$": "widegrid bench latency --small --repeats 1",
        r"mpirun -n 8": "mpirun -n 2 --oversubscribe --allow-run-as-root --bind-to none",
        # A window waits for its user, so the picture goes to a file. tests/cli/test_window.py opens windows.
        r" --window": " -o window.png",
        r"(?m)^widegrid view \S+$": r"\g<0> -o window.png",
        r"~/\.local": "installed",
    },
    "python": {r"4096, 4096": "64, 64", r"100_000, 100_000": "100, 100", r"step\(10_000\)": "step(10)"},
    "cpp": {r"\b40000\b": "400", r"4096, 4096": "64, 64", r"step\(\d+00\)": "step(10)"},
}


@dataclass
class Block:
    page: str
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"

    @property
    def small(self):
        text = self.text
        if self.page not in TUTORIALS:
            for pattern, replacement in SMALLER.get(self.language, {}).items():
                text = re.sub(pattern, replacement, text)
        return text


def blocks(language=None, pages=PAGES):
    found = []
    for page in pages:
        text = (ROOT / page).read_text()
        for match in re.finditer(r"^```(.*)\n((?s:.*?))^```$", text, re.MULTILINE):
            found.append(Block(page, text.count("\n", 0, match.start(2)) + 1, *match.groups()))
    return [block for block in found if language in (None, block.language)]


def pages_with(language):
    return list(dict.fromkeys(block.page for block in blocks(language)))


def joined(language, page):
    """All that a page shows in one language."""
    return "".join(block.small for block in blocks(language, [page]))


def write_inputs(folder):
    """Makes a folder look like the checkout, with every file that the manual supposes its reader to have."""
    for name in ("examples", "src", "dist"):
        (folder / name).symlink_to(ROOT / name)
    (folder / "build").symlink_to(os.environ["WIDEGRID_BUILD"])

    rng = np.random.default_rng(0)
    plane = rng.random((24, 32), np.float32)
    volume = rng.random((6, 201, 8), np.float32)
    whole = (plane * 100).astype(np.int32)
    dem = whole.astype(np.int16)
    disc = np.hypot(*np.ogrid[-12:12, -16:16]) < 6
    arrays = {
        "charge": np.ones((48, 64), np.float32) / 1000,
        "a colors depth field huge plate shade speed": plane,
        "counts flags numbers": whole,
        "mask region": disc,
        "seed": disc & (plane < 0.1),
        "scan": volume,
        "words": whole.astype(np.uint32),
        "kinds": np.zeros((128, 384), np.uint8),
    }
    for names, cells in arrays.items():
        for name in names.split():
            np.save(folder / f"{name}.npy", cells)
    np.savez(folder / "dem.npz", elevation=dem)
    for name, cells in {
        "dem": dem,
        "heights": plane,
        "in": plane,
        "scan": volume > 0.1,
        "stack": volume,
    }.items():
        tifffile.imwrite(folder / f"{name}.tif", cells)
    wing = np.pad(~disc, 40, constant_values=True)
    photo = rng.integers(0, 256, (24, 32, 3), np.uint8)
    for name, cells in {"glyph": disc, "land": disc, "wing": wing, "photo": photo}.items():
        Image.fromarray(cells).save(folder / f"{name}.png")
    np.arange(3 * 4 * 5, dtype=">u2").tofile(folder / "scan.raw")

    texts = {
        "heat.wgsl": blocks("wgsl", ["README.md"])[0].text,
        "gcd.wgsl": "fn combine(a: i32, b: i32) -> i32 {\n"
        "    var v = vec2(a, b);\n"
        "    while (v.y != 0) { v = vec2(v.y, v.x % v.y); }\n"
        "    return v.x;\n"
        "}\n",
        "paint.wgsl": "@group(0) @binding(0) var image: texture_storage_2d<rgba8uint, write>;\n"
        "@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {\n"
        "let c = vec4f(10.0);\n"
        "textureStore(image, id.xy, c);\n"
        "}\n",
        "gun.rle": "x = 3, y = 3\nbo$2bo$3o!\n",
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
