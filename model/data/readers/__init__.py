"""File formats. Each reader yields cells as text, and leaves their meaning to the table."""
