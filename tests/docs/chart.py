"""usage: chart.py [--write]

Draws the first table of docs/performance.md as the README's chart, and compares that with
docs/images/headline.svg. --write saves it.
"""

import re
import sys
from html import escape

from pages import ROOT, read

TABLE = re.compile(r"^\| (.+) \| µs \|\n.*\n((?:\|.*\n)+)", re.M)
ROW = re.compile(r"\| (.+) \| ([\d.]+) \|")
WIDTH, LEFT, LONGEST_BAR, TOP, STEP = 760, 270, 420, 44, 28
OURS, OTHERS = "#1259c3", "#a9afb8"


def bar(index, scale, label, value):
    y, width = TOP + index * STEP, round(float(value) * scale)
    ours = label.startswith("clgl")
    weight = "bold" if ours else "normal"
    return (f'<text x="{LEFT - 10}" y="{y + 15}" text-anchor="end">{escape(label)}</text>\n'
            f'<rect x="{LEFT}" y="{y}" width="{width}" height="20" '
            f'fill="{OURS if ours else OTHERS}"/>\n'
            f'<text x="{LEFT + width + 6}" y="{y + 15}" font-weight="{weight}">{value} µs</text>\n')


def draw():
    heading, body = TABLE.findall(read(ROOT / "docs/performance.md"))[0]
    rows = ROW.findall(body)
    scale = LONGEST_BAR / max(float(value) for _, value in rows)
    height = TOP + len(rows) * STEP + 8
    title = f"{escape(heading)} (shorter is better)"
    return (f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{WIDTH}" height="{height}" '
            f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="14" '
            f'fill="#1c2430">\n<title>{title}</title>\n'
            '<rect width="100%" height="100%" fill="#fff"/>\n'
            f'<text x="12" y="26" font-weight="bold">{title}</text>\n'
            + "".join(bar(index, scale, *row) for index, row in enumerate(rows)) + "</svg>\n")


picture = ROOT / "docs/images/headline.svg"
if sys.argv[1:] == ["--write"]:
    picture.write_text(draw(), encoding="utf-8")
if read(picture) != draw():
    sys.exit(f"{picture} is not the table in performance.md; run {sys.argv[0]} --write")
