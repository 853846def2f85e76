"""Window sizes, and a small pack whose words are markup."""

PHONE, DESKTOP = {"width": 375, "height": 740}, {"width": 1280, "height": 800}
HOSTILE = "<img src=x onerror=alert(1)> </script> {{ 7*7 }} *x* [a](b) {#id}"
HOUSE = f"""\
pack house "House {HOSTILE}" extends "base.rules"

amend table weather
  10+ clear "Clear {HOSTILE}"
    flavour "Flavour {HOSTILE}"
    once on sail: add 3 to knots
"""
BASE = """\
pack base "Weather"
moment sail says "you sail"
  knots: number, usually 0 says "the speed"
table weather "Weather" on 2d6
  2-4 "Storm"
  5-9 "Cloud"
  10+ "Clear"
"""
SLOWER = """\
pack slower "Slower" extends tft

amend rule bombardier_out
  change -2 to -3
"""
