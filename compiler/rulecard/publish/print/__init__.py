"""Charts and cards. The words come from `wording.book`; this package adds only the look.

`html` needs nothing but Jinja2, so it also runs in a browser. `build` writes every format.
"""
