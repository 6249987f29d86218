"""When and where a run's trials are worked on, and how far they have got."""
