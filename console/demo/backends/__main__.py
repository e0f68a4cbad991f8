"""Runs the example shop or CRM alone, until it is interrupted."""

import argparse
import threading
from contextlib import suppress
from pathlib import Path

from console.demo.backends import Backend, Crm, DataError, Shop, serve


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m console.demo.backends", description=__doc__)
    parser.add_argument("backend", choices=["shop", "crm"])
    parser.add_argument("--port", type=int, default=0, metavar="N", help="default: any free port")
    parser.add_argument(
        "--data",
        type=Path,
        metavar="FOLDER",
        help="holds the shop's orders.json, users.json and products.json; default: the sample",
    )
    options = parser.parse_args()
    if options.backend == "crm" and options.data:
        parser.error("--data is for the shop; the CRM starts empty.")
    try:
        server = serve(_load(options.backend, options.data), port=options.port)
    except DataError as error:
        parser.error(str(error))
    except (OSError, OverflowError) as error:
        parser.error(f"Cannot listen on port {options.port}: {error}")
    with server, suppress(KeyboardInterrupt):
        print(f"The example {options.backend} is at {server.url}", flush=True)
        threading.Event().wait()


def _load(name: str, data: Path | None) -> Backend:
    if name == "crm":
        return Crm()
    return Shop.from_folder(data) if data else Shop.sample()


if __name__ == "__main__":
    main()
