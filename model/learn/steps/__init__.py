"""One file for each kind of column. A step learns from training rows, and gives its columns of a matrix."""
