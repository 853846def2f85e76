class SiteError(Exception):
    """The site can't be built. The message says where, why, and what to do."""
