"""The language of rules and formulas, and the columns that are computed with it."""
