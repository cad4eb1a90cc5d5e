"""Arrays of any size on any GPU, through WebGPU."""

from . import ndimage as ndimage
from ._array import Array as Array
from ._array import Plan as Plan
from ._array import asarray as asarray
from ._array import zeros as zeros
from ._core import Adapter as Adapter
from ._core import DeviceError as DeviceError
from ._core import DeviceLost as DeviceLost
from ._core import Error as Error
from ._core import InputError as InputError
from ._core import IoError as IoError
from ._core import KernelError as KernelError
from ._core import OutOfMemory as OutOfMemory
from ._core import RunReport as RunReport
from ._core import adapters as adapters
from ._core import version as _version
from ._creation import full as full
from ._creation import load as load
from ._creation import ones as ones
from ._creation import save as save
from ._creation import zeros_like as zeros_like
from ._device import Device as Device
from ._device import default_device as default_device
from ._device import set_default_device as set_default_device
from ._device import show_progress as show_progress
from ._kernel import Kernel as Kernel

__version__ = _version
