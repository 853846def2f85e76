"""Resolves a checked pack into its meaning. Engine and wording both read that, and decide nothing for themselves."""
