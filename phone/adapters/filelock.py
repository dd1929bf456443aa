"""Nothing shares a worker's files. `store.js` takes the workers' changes one at a time."""


class Timeout(TimeoutError):
    pass


class FileLock:
    def __init__(self, _path: object, timeout: float) -> None:
        pass

    def acquire(self) -> None:
        pass

    def release(self) -> None:
        pass
