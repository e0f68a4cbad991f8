from importlib.metadata import version

WARRANT_VERSION = version("warrant-console")
