class RefusedError(Exception):
    """The script acts on `code`. `detail` is for the site's developer, and is never shown to a customer."""

    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(detail)
        self.status, self.code, self.detail = status, code, detail
