"""What the site's worker calls, in Pyodide. `taps` needs no numpy, so it answers before `photos` loads."""
