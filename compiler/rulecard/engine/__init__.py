"""Runs a pack: one pure step function that asks for what it needs, and a game that speaks the protocol."""
