"""What people touch: the command line, and the service that `gadmore up` starts."""
