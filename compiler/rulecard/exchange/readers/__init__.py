"""Each format that can be imported, read into drafts."""
