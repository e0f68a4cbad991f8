"""The examples that come with Warrant, and what it takes to run them."""
