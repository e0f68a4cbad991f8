"""Runs the example shop, CRM or airline alone, until it is interrupted."""

import argparse
import threading
from contextlib import suppress
from pathlib import Path

from console.demo.backends import Airline, Backend, Crm, DataError, Shop, serve


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m console.demo.backends", description=__doc__)
    parser.add_argument("backend", choices=["shop", "crm", "airline"])
    parser.add_argument("--port", type=int, default=0, metavar="N", help="default: any free port")
    parser.add_argument(
        "--data",
        type=Path,
        metavar="FOLDER",
        help="holds the shop's or the airline's three JSON files; default: the sample",
    )
    options = parser.parse_args()
    if options.backend == "crm" and options.data:
        parser.error("--data is for the shop or the airline; the CRM starts empty.")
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
    kind = Shop if name == "shop" else Airline
    return kind.from_folder(data) if data else kind.sample()


if __name__ == "__main__":
    main()
