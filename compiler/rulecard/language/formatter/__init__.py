"""Lays rule text out in the one style."""
