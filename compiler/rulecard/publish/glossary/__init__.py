"""All the names that an overlay can use, each with what it means and a line to copy."""
