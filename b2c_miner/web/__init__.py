"""The web interface and the JSON API. Pages are rendered on the server, and work without scripts."""
