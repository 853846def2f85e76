"""A game in progress: the protocol, the journal, the campaign store and the companion."""
