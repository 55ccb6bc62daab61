"""The six exact sums, and the line that they determine."""
