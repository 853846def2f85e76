"""The HTTP server behind `rulecard serve`. It needs the `serve` extra."""
