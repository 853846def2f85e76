"""Syntax trees to a checked pack: overlays applied, names resolved, types and tables verified."""
