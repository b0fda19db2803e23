"""The ways in. `service` answers requests; HTTP, the command line and the page are its callers."""
