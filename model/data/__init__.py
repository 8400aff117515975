"""From a file to the rows and columns that classifiers learn from."""
