"""Ties an author's words to the meaning under them, so that words which have gone stale are never printed."""
