# Only a key that vouches, and nobody in the cast has one.
ROUTES = {"api/v1/conversations/*/identity/": {"post": set()}}
