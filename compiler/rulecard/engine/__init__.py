"""Runs a pack: one pure step function that asks for what it needs. It makes no sentences, and reads no requests."""
