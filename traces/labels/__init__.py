"""Labels for generated outputs, and how well a judging model agrees with them."""
