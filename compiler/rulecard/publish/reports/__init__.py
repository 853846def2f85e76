"""Accounts of games, for a forum or a web page. Made from what the log holds, never by playing again."""
