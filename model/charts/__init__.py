"""What each plot shows and says, as plain data. Nothing here draws."""
