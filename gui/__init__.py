"""The window. It paints what the model layer computes."""
