"""Pure: which other sites a page leads to, and what kind of business a site is."""
