"""Nothing shares a worker's files. Its changes meet those of others in `store.js`, which takes one at a time."""


class Timeout(TimeoutError):
    pass


class FileLock:
    def __init__(self, _path: object, timeout: float) -> None:
        pass

    def acquire(self) -> None:
        pass

    def release(self) -> None:
        pass
