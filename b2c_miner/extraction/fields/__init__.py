"""One small reader for each field of a product page."""
