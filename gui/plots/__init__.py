"""One pyqtgraph widget a file, on a shared base."""
