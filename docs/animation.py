"""Makes watching.gif, for the README, from a page that `rlcourse watch` wrote.

rlcourse watch 11-dyna DynaQ.play --out slides
python docs/animation.py slides/11-dyna-DynaQ.play.html
"""

import io
import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

# The first reward, the second episode six steps at a time, a few more, and then the way to go.
STEP, EPISODE = ["ArrowRight"], ["Shift+ArrowRight"]
MOVES = [STEP] * 6 + [STEP * 6] * 11 + [EPISODE] * 4 + [STEP * 2] * 8

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 760, "height": 800})
    page.goto(Path(sys.argv[1]).resolve().as_uri())
    page.wait_for_selector("body[data-scene]")
    for key in ["c", *["ArrowLeft"] * 5]:
        page.keyboard.press(key)
    frames = []
    for keys in MOVES:
        for key in keys:
            page.keyboard.press(key)
        bottom = page.evaluate("document.getElementById('stage').getBoundingClientRect().bottom")
        shot = page.screenshot(clip={"x": 0, "y": 0, "width": 760, "height": bottom + 8})
        frames.append(Image.open(io.BytesIO(shot)).convert("RGB"))

palette = frames[-1].quantize(64, Image.Quantize.FASTOCTREE)
first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
path = Path(__file__).with_name("watching.gif")
first.save(path, save_all=True, append_images=rest, duration=320, loop=0, optimize=True)
