"""File formats. Each reader yields cells, as text or typed, and leaves their meaning to the table."""
