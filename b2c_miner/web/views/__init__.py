"""The pages. Each view reads a request, calls the search or the storage layer, and renders a template."""
