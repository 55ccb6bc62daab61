"""Kernels as machine code: compiled once, kept on disk, and loaded without Numba.

Each file holds one kernel, for one signature and processor, after a digest of the code and of all
that it was made from. So a file that is cut, damaged, stale or misnamed is just compiled again.
Files are renamed into place whole, and are read only where no other user could have written them.
"""

import ctypes
import hashlib
import logging  # noqa: F401  Numba logs, so logging must take its lock for a fork after we take ours.
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

# For each argument: the dtype and dimensions of an array, True for None, or False for an integer.
Signature = tuple[tuple[Any, int] | bool, ...]

_HERE = Path(__file__).parent
_SOURCE = b"".join(map(Path.read_bytes, sorted(_HERE.glob("*.py"))))
_engines: list[object] = []  # They own the memory that the code lies in.

# A fork waits for this, since the child would find LLVM half way through a change, and locked.
lock = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
    )


class Processor(NamedTuple):
    name: str
    features: str
    lanes: int


@cache
def processor() -> Processor:
    """What kernels are compiled for: this machine, unless the environment says otherwise."""
    import llvmlite.binding as llvm

    name, features = os.environ.get("NUMBA_CPU_NAME"), os.environ.get("NUMBA_CPU_FEATURES")
    if features is None and name is None:
        with suppress(RuntimeError):  # LLVM cannot list them on every system.
            features = llvm.get_host_cpu_features().flatten()
    wide = os.environ.get("LEASTLINE_LANES", "8" if "+avx512f" in (features or "") else "4") == "8"
    return Processor(name or llvm.get_host_cpu_name(), features or "", 8 if wide else 4)


@cache
def machine_code(name: str, signature: Signature) -> Callable[..., int]:
    """The kernel "module.function", for arguments of this signature. Hold `lock`."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    machine = target.create_target_machine(*processor()[:2], opt=3, reloc=relocation, jit=True)
    label = name, signature
    if (code := read(label)) is None:
        from leastline.kernels.compiler import compile_kernel

        module, self_contained = compile_kernel(name, signature)
        code = machine.emit_object(module)
        if self_contained:
            write(label, code)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    words = (ctypes.c_int64 if kind is False else ctypes.py_object for kind in signature)
    prototype = ctypes.CFUNCTYPE(ctypes.c_int64, *words)  # Such a function releases the GIL.
    return prototype(engine.get_function_address("kernel"))


def read(label: tuple[str, object]) -> bytes | None:
    """What `write` kept under this label, if it is whole and still applies."""
    for folder in _folders():
        with suppress(OSError), (folder / _file_name(label)).open("rb") as file:
            if _private(folder.stat()) and _private(os.fstat(file.fileno())):
                digest, content = file.read(32), file.read()
                if digest == _digest(label, content):
                    return content
    return None


def write(label: tuple[str, object], content: bytes) -> None:
    """Keep this in the first folder that will take it, if any will."""
    for folder in _folders():
        draft = folder / f"{os.urandom(8).hex()}.tmp"
        with suppress(OSError):
            folder.mkdir(0o755, parents=True, exist_ok=True)
            if _private(folder.stat()):
                try:
                    with open(draft, "xb", opener=partial(os.open, mode=0o644)) as file:
                        file.write(_digest(label, content) + content)
                    draft.replace(folder / _file_name(label))
                    return
                finally:
                    draft.unlink(missing_ok=True)


def _folders() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen, "leastline")
        return
    # Windows does not tell who may write to a folder, but whoever can here can change the source.
    yield _HERE / "__pycache__" / "leastline"
    usual = {"win32": "~/AppData/Local", "darwin": "~/Library/Caches"}.get(sys.platform, "~/.cache")
    with suppress(RuntimeError):  # There is no home.
        yield Path(os.environ.get("XDG_CACHE_HOME") or usual, "leastline").expanduser()


def _private(status: os.stat_result) -> bool:
    """Whether only this user and root can write there."""
    return os.name == "nt" or (status.st_uid in (0, os.geteuid()) and not status.st_mode & 0o022)


def _file_name(label: tuple[str, object]) -> str:
    """Without the source, so that a new release replaces the files of the old."""
    place = label, processor(), str(_HERE), sys.implementation.cache_tag
    return f"{label[0]}-{_hash(place, b'').hex()[:16]}"


def _digest(label: tuple[str, object], content: bytes) -> bytes:
    import llvmlite.binding as llvm

    system = llvm.get_process_triple(), llvm.llvm_version_info, object.__basicsize__
    return _hash((label, processor(), system), _SOURCE + content)


def _hash(facts: object, content: bytes) -> bytes:
    return hashlib.sha256(ascii(facts).encode() + content).digest()
