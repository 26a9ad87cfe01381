"""The rows of the speed benchmark, a module for each kind of work."""
