"""A client for the example back ends, and the calls that several tests make."""

import httpx2

CANCEL = {"order_id": "#W1000001", "reason": "no longer needed"}
REFUND = {"order_id": "#W1000003", "amount": 100}

_client = httpx2.Client(trust_env=False)


def post(server, tool, arguments=None, key=None, headers=None, **options):
    headers = (headers or {}) | ({"Idempotency-Key": key} if key else {})
    return _client.post(f"{server.url}/{tool}", json=arguments, headers=headers, **options)


def get(server, path, **options):
    return _client.get(f"{server.url}/{path}", **options)


def answer(response):
    return response.status_code, response.json()
