"""The Python package's binding of pleat.h. In the zip, that file takes the place of this one."""

from pleat_cloth.library import *  # noqa: F401, F403
