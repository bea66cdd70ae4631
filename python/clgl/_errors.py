"""The statuses of base.h, and the exception that carries one."""

from enum import IntEnum


class Status(IntEnum):
    """clgl_status, without the prefixes."""

    OK = 0
    NOT_READY = 1
    NULL_ARGUMENT = 2
    INVALID_ARGUMENT = 3
    NO_GL_CONTEXT = 4
    WRONG_GL_CONTEXT = 5
    GL_VERSION = 6
    NO_DEVICE = 7
    UNAVAILABLE = 8
    FOREIGN_OBJECT = 9
    WRONG_KIND = 10
    ALREADY_ACQUIRED = 11
    NOT_ACQUIRED = 12
    DUPLICATE_OBJECT = 13
    OUT_OF_RANGE = 14
    ZERO_SIZE = 15
    TOO_LARGE = 16
    NOT_A_BUFFER = 17
    NOT_A_TEXTURE = 18
    NOT_A_RENDERBUFFER = 19
    UNSUPPORTED_FORMAT = 20
    BUFFER_MAPPED = 21
    RESPECIFIED = 22
    DELETED = 23
    OUT_OF_TURN = 24
    FULL = 25
    EMPTY = 26
    BUILD = 27
    OUT_OF_MEMORY = 28
    CL = 29
    GL = 30


class Error(Exception):
    """A call failed and changed nothing. The message gives the cause and the way out."""

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(status, message)
        self.status = status

    def __str__(self) -> str:
        return str(self.args[1])
