"""Follows every way in which one step can go, merging equal states as it goes."""
