"""Everything that follows from a result."""
