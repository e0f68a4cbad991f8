#!/usr/bin/env python
"""The `warrant` command, for a clone that has not been installed."""

from console.site.cli import main

if __name__ == "__main__":
    main()
