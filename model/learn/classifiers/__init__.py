"""One file for each family of classifiers. Libraries are imported inside `fit`, so only workers load them."""
