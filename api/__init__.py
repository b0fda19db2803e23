"""The ways in: HTTP and the command line. Both are thin callers of `sikwu.vision` and `sikwu.scoring`."""
