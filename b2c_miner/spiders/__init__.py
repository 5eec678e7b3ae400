"""`smart`, `site` and `refresh`. They differ only in the passes that they begin; `base` reads the pages."""
