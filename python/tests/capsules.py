"""Looking into, and forging, what producers of DLPack and Arrow hand over."""

import ctypes

get_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class DLPackFields(ctypes.Structure):
    """A DLManagedTensorVersioned."""

    _fields_ = (
        ("major", ctypes.c_uint32),
        ("minor", ctypes.c_uint32),
        ("context", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class Exported:
    """A producer of `array`, whose `fields` may be changed before it is read."""

    def __init__(self, array, **changes):
        self.capsule = array.__dlpack__(max_version=(1, 0))
        address = get_pointer(self.capsule, b"dltensor_versioned")
        self.fields = DLPackFields.from_address(address)
        for name, value in changes.items():
            setattr(self.fields, name, value)

    def __dlpack_device__(self):
        return self.fields.device_type, self.fields.device_id

    def __dlpack__(self, **options):
        return self.capsule
