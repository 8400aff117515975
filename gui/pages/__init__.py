"""One file or folder for each page."""
