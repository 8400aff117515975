"""Reports to read: their sections as plain blocks, and the formats that they are saved in."""
