"""Searches for rules that print alike and play differently."""
