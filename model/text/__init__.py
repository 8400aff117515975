"""Results in words: facts go in, and whole sentences come out."""
