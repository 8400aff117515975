"""The data check: what would make a score wrong, and the default that prevents it."""
