"""What becomes of a game's lasting things when it takes up edited rules."""
