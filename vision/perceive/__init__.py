"""From pixels to detections: finding tiles and reading their faces."""
