"""Finds the GL name and target of another library's object, without importing that library."""

from ctypes import c_uint32
from typing import Any, Protocol, SupportsInt

from ._errors import Error, Status
from ._structs import fitted

GL_TEXTURE_1D = 0x0DE0
GL_TEXTURE_2D = 0x0DE1
GL_TEXTURE_3D = 0x806F
GL_TEXTURE_2D_ARRAY = 0x8C1A
GL_TEXTURE_BUFFER = 0x8C2A
GL_TEXTURE_2D_MULTISAMPLE = 0x9100
GL_TEXTURE_2D_MULTISAMPLE_ARRAY = 0x9102


class ModernGLObject(Protocol):
    @property
    def glo(self) -> int: ...


# A GL name, a moderngl object, or anything that `int` makes a name of, such as PyOpenGL's VBO.
GLObject = int | ModernGLObject | SupportsInt | c_uint32

_MODERNGL_KINDS = {"Buffer": "buffer", "Renderbuffer": "renderbuffer", "Texture": "texture",
                   "Texture3D": "texture", "TextureArray": "texture", "TextureCube": "texture"}


def _moderngl_class(source: object) -> str | None:
    return next((base.__name__ for base in type(source).__mro__
                 if base.__module__.partition(".")[0] == "moderngl"), None)


def name_of(source: Any, kind: str) -> int:
    """Each kind has names of its own, so a texture's name may well be some buffer's too."""
    missing = Status[f"NOT_A_{kind.upper()}"]
    if found := _moderngl_class(source):
        if _MODERNGL_KINDS.get(found) != kind:
            raise Error(missing, f"a moderngl.{found} is no {kind}")
        if type(source.mglo).__name__ == "InvalidObject":
            raise Error(missing, f"the moderngl.{found} has been released")
    if hasattr(source, "glo"):
        source = source.glo
    elif isinstance(source, c_uint32):
        source = source.value
    elif isinstance(source, SupportsInt) and not hasattr(source, "is_integer"):
        source = int(source)
    name = fitted(f"the GL {kind}", source, c_uint32)
    if not name:
        raise Error(missing, f"0 is no GL {kind}")
    return name


def target_of(texture: Any) -> int:
    found = _moderngl_class(texture)
    if found == "TextureCube":
        raise Error(Status.INVALID_ARGUMENT, "a cube map is shared face by face; give the face as "
                    "`target`, such as GL_TEXTURE_CUBE_MAP_POSITIVE_X")
    if found == "Texture" and texture.samples:
        return GL_TEXTURE_2D_MULTISAMPLE
    return {"Texture3D": GL_TEXTURE_3D, "TextureArray": GL_TEXTURE_2D_ARRAY}.get(
        found or "", GL_TEXTURE_2D)
