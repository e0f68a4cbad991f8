"""One folder for each way in or out. `delivery` sends and retries for all of them."""
