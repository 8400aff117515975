"""One file for each topic. A section is a function from a `Subject` to its `Content`, which may be empty."""
