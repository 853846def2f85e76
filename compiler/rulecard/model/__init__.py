"""The checked pack as frozen values, and its JSON form. Nothing here parses, runs or prints."""
