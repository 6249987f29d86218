"""Products, principal components, threads and the other arithmetic that the rest is built on."""
