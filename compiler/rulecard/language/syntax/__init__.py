"""Rule text to syntax tree. Only `parser` imports Lark, so `tree` can be used without it."""
