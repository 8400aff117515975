"""Shaping that spans tables: joins, and repeating a setup on new rows or a newer file."""
