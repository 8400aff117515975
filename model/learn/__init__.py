"""Preparing columns, and fitting classifiers to them."""
