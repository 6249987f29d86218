"""What valid data is, and how it is read and written."""
