"""Running classifiers on folds, in worker processes."""
