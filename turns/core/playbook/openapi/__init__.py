"""Turn an OpenAPI 3 description into a playbook's `tools`, for its author to finish."""
