"""Reports and the project file."""
