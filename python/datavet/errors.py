class Error(Exception):
    """datavet could not do what was asked."""
