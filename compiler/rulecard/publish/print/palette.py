"""Shades of a pack's colour that stay readable, whatever the colour."""

import colorsys
import re

from rulecard.publish.print.settings import PrintError

Colour = tuple[float, ...]

DEFAULT = "#2f4858"
_BLACK, _WHITE, _NIGHT = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0), (0.13, 0.14, 0.15)
# Turns of the colour wheel that tell one table's cards from another's.
_TURNS = (0, -45, 125, -85, 85, 185)


def palette(colour: str = "", variant: int = 0) -> dict[str, str]:
    """`band` is a fill and `on_band` its text; `strong` is text on white or `tint`; `bright` is text on a dark page."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_parsed(colour or DEFAULT))
    hue = (hue + _TURNS[variant % len(_TURNS)] / 360) % 1
    band: Colour = colorsys.hls_to_rgb(hue, lightness, saturation)
    strong = _readable(band, _WHITE, _BLACK)
    shades = {
        "band": band,
        "on_band": max(_WHITE, _BLACK, key=lambda text: contrast(text, band)),
        "strong": strong,
        "tint": colorsys.hls_to_rgb(hue, 0.945, min(saturation, 0.3)),
        "line": _mixed(_WHITE, strong, 0.35),
        "bright": _readable(colorsys.hls_to_rgb(hue, 0.62, min(saturation * 1.6, 0.7)), _NIGHT, _WHITE),
    }
    return {name: "#" + bytes(round(part * 255) for part in shade).hex() for name, shade in shades.items()}


def contrast(one: Colour, other: Colour) -> float:
    """The ratio that WCAG defines, from 1 to 21."""
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _parsed(colour: str) -> Colour:
    match = re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{3})", colour.strip(), re.IGNORECASE)
    if not match:
        raise PrintError(f'"{colour}" is not a colour. Write it as six hexadecimal digits, as in 7a1f1f.')
    digits = match[1] if len(match[1]) == 6 else "".join(digit * 2 for digit in match[1])
    return tuple(part / 255 for part in bytes.fromhex(digits))


def _luminance(colour: Colour) -> float:
    red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _mixed(colour: Colour, other: Colour, share: float) -> Colour:
    return tuple(mine + (theirs - mine) * share for mine, theirs in zip(colour, other, strict=True))


def _readable(colour: Colour, ground: Colour, towards: Colour) -> Colour:
    shades = (_mixed(colour, towards, step / 20) for step in range(21))
    return next(shade for shade in shades if contrast(shade, ground) >= 7)
