"""Files and pipes become batches of columns, and results become files."""
