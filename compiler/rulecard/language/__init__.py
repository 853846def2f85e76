"""Rule text to a checked pack: syntax, checks, loading and the cache, diagnostics and the formatter."""
