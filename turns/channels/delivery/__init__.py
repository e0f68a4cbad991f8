"""Delivery of committed messages and events: order, retries, receipts and destination health."""
