"""Find shops' products without selectors."""
