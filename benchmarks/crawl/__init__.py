"""The crawl's speed and memory, on an invented shop with pages of real size."""
