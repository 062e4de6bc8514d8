"""Draws speed-ups as an SVG bar chart, on a logarithmic scale that starts at 1."""
import math
from xml.sax.saxutils import escape

COLOURS = ["#2a6fb0", "#e08a1e"]
LEFT, WIDTH, TOP, BAR, GAP = 130, 480, 58, 14, 12


def bar_chart(title: str, series: list[str], rows: dict[str, list[float]]) -> str:
    doublings = max(1, math.ceil(math.log2(max(max(ratios) for ratios in rows.values()))))
    pitch = BAR * len(series) + GAP
    bottom = TOP + pitch * len(rows)

    def x_of(ratio: float) -> float:
        return round(LEFT + WIDTH * math.log2(ratio) / doublings, 1)

    def text(x: float, y: float, words: str, more: str = "") -> str:
        return f'<text x="{x}" y="{y}"{more}>{escape(words)}</text>'

    parts = ['<rect width="100%" height="100%" fill="white"/>', text(10, 20, title, ' font-weight="bold"')]
    for i, name in enumerate(series):
        parts += [f'<rect x="{LEFT + 110 * i}" y="31" width="11" height="11" fill="{COLOURS[i]}"/>',
                  text(LEFT + 110 * i + 16, 41, name)]
    for tick in (1 << i for i in range(doublings + 1)):
        parts += [f'<path d="M{x_of(tick)} {TOP - 6}V{bottom}" stroke="#ddd"/>',
                  text(x_of(tick), bottom + 16, f"{tick}x", ' text-anchor="middle"')]
    for row, (name, ratios) in enumerate(rows.items()):
        parts.append(text(LEFT - 12, TOP + pitch * row + BAR + 4, name, ' text-anchor="end"'))
        for i, ratio in enumerate(ratios):
            y, end = TOP + pitch * row + BAR * i, x_of(ratio)
            parts += [f'<path d="M{LEFT} {y + BAR / 2}H{end}" stroke="{COLOURS[i]}" stroke-width="{BAR - 2}"/>',
                      text(max(end, LEFT) + 4, y + BAR - 3, f"{ratio:.1f}x")]
    size = f'width="{LEFT + WIDTH + 50}" height="{bottom + 26}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([opening, *parts, "</svg>\n"])
