"""A pack as a static site, built by MkDocs. The project's manual uses the same theme and pages."""
