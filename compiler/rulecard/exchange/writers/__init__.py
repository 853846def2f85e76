"""Each format that can be exported."""
