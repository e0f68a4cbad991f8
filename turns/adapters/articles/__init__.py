"""Help articles: reading their files, splitting them into passages, and searching them."""
