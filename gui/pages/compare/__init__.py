"""The Results page, and the drawer with the choices that lead to it."""
