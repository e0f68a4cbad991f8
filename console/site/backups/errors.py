from pathlib import Path


class BackupError(Exception):
    """One line for the operator."""


def in_use() -> BackupError:
    return BackupError("Warrant is running on this database. Stop every `serve` and `worker`, then restore.")


def occupied(conversations: int) -> BackupError:
    return BackupError(
        f"The database holds conversations ({conversations:,}), which a restore would destroy. "
        "Back it up, then pass --replace."
    )


def unusable(file: Path, cause: object) -> BackupError:
    return BackupError(f"{file} is not a whole backup of Warrant, so nothing was changed: {cause}")
