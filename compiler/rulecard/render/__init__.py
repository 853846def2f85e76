"""Charts and cards. The words come from `wording.book`; this package adds only the look.

`html` and `forum` need nothing but Jinja2, so they also run in a browser. `build` writes every format.
"""
