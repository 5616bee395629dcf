"""Drives the shared library through ctypes alone: from_python.py PATH/TO/libshoal.so"""
import sys
from ctypes import (CDLL, POINTER, Structure, byref, c_char_p, c_double, c_int32, c_size_t, c_uint32,
                    c_uint64, c_void_p)

FIELD_I32 = 4


class Clause(Structure):
    _fields_ = [("kind", c_uint32), ("offset", c_uint32), ("size", c_uint32), ("text", c_char_p),
                ("choices", c_char_p), ("numbers", c_double * 16)]


class Type(Structure):
    _fields_ = [("name", c_char_p), ("size", c_uint32), ("alignment", c_uint32), ("clauses", POINTER(Clause))]


def main(path: str) -> None:
    shoal = CDLL(path)
    for name in ("shoal_world_create_at", "shoal_barrier_buffer_at", "shoal_command_buffer_writer_at"):
        getattr(shoal, name).restype = c_void_p
    shoal.shoal_cmd_create_at.restype = shoal.shoal_resolve_at.restype = c_uint64
    shoal.shoal_get_at.restype = POINTER(c_int32)

    health = Type(b"Health", 4, 4, (Clause * 2)(Clause(FIELD_I32, 0, 4, b"points")))
    world = c_void_p(shoal.shoal_world_create_at(None, c_size_t(0), None))
    buffer = c_void_p(shoal.shoal_barrier_buffer_at(world, None, None))
    commands = c_void_p(shoal.shoal_command_buffer_writer_at(buffer, None))
    placeholder = c_uint64(shoal.shoal_cmd_create_at(commands, None))
    shoal.shoal_cmd_add_at(commands, placeholder, byref(health), byref(c_int32(42)), None)
    shoal.shoal_world_update_at(world, c_double(1 / 60), None)

    entity = c_uint64(shoal.shoal_resolve_at(world, placeholder, None))
    print("health", shoal.shoal_get_at(world, entity, byref(health), None)[0])
    shoal.shoal_world_destroy_at(world, None)


if __name__ == "__main__":
    main(sys.argv[1])
