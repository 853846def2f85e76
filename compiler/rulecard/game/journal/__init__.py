"""A game with its log: every request in order, which can be saved, replayed and verified. No input or output."""
