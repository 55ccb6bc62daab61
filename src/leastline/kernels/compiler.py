"""A kernel as an LLVM module whose one entry, `kernel`, takes its arguments as 64-bit words.

A word is an integer, or the address of a NumPy array object. The fields that follow Python's
header there (data, dimensions, shape, strides, base and dtype) are part of NumPy's stable binary
interface, as are those of a dtype (scalar type, kind, type code and byte order).
"""

from functools import reduce
from importlib import import_module
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from llvmlite import ir
from llvmlite.ir import IRBuilder as Builder
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.base import BaseContext as Target
from numba.core.types import Type
from numba.core.typing import Context as Typer
from numba.core.typing import Signature as Call

from leastline.kernels import FAILED
from leastline.kernels.jit import introduce_plain_functions, subroutine
from leastline.kernels.lanes import Lowered, Values, instruction
from leastline.kernels.loading import Signature

_WORD = ir.IntType(64)
_HEADER = object.__basicsize__

# Numba's functions return a status. Its own C wrapper reports that through Numba, so it is no use.
_WRAPPER = """
declare i32 @"{entry}"(i64*, i8**, {words})
define i64 @kernel({words}) {{
  %result = alloca i64
  %exception = alloca i8*
  store i64 0, i64* %result
  %status = call i32 @"{entry}"(i64* %result, i8** %exception, {words})
  %raised = icmp sgt i32 %status, 0
  %value = load i64, i64* %result
  %answer = select i1 %raised, i64 {failed}, i64 %value
  ret i64 %answer
}}
"""


def compile_kernel(name: str, signature: Signature) -> tuple[llvm.ModuleRef, bool]:
    """The module, and whether it can run in a process that has no Numba."""
    home, _, function = name.partition(".")
    run = getattr(import_module(f"leastline.kernels.{home}"), function)
    introduce_plain_functions()
    kinds = types.Tuple(list(map(_numba_type, signature)))

    @instruction
    def unpacked(typer: Typer, words: Type) -> Lowered:
        def generate(context: Target, builder: Builder, _: Call, values: Values) -> ir.Value:
            given = cgutils.unpack_tuple(builder, values[0])
            for kind, word in zip(signature, given, strict=True):
                if isinstance(kind, tuple):
                    with builder.if_then(_unlike(builder, word, *kind), likely=False):
                        context.call_conv.return_user_exc(builder, TypeError, None)
            arguments = [
                _argument(context, builder, *each) for each in zip(kinds, given, strict=True)
            ]
            return context.make_tuple(builder, kinds, arguments)

        return kinds(words), generate

    @subroutine
    def leastline_entry(words: tuple[int, ...]) -> Any:
        return run(*unpacked(words))

    taken = (types.UniTuple(types.int64, len(kinds)),)  # Numba passes each member on its own.
    leastline_entry.compile(taken)  # type: ignore[attr-defined]
    module = llvm.parse_assembly(leastline_entry.inspect_llvm(taken))  # type: ignore[attr-defined]
    (entry,) = (each.name for each in module.functions if "leastline_entry" in each.name)
    listed = ", ".join(f"i64 %word{k}" for k in range(len(kinds)))
    module.link_in(llvm.parse_assembly(_WRAPPER.format(entry=entry, words=listed, failed=FAILED)))
    symbols = *module.functions, *module.global_variables
    return module, all(each.name.startswith("llvm.") for each in symbols if each.is_declaration)


def _numba_type(kind: tuple[Any, int] | bool) -> Type:
    if isinstance(kind, bool):
        return types.none if kind else types.int64
    return types.Array(from_dtype(kind[0]), kind[1], "A")


def _at(builder: Builder, address: ir.Value, offset: int, bits: int = 64) -> ir.Value:
    place = builder.add(address, _WORD(offset))
    return builder.load(builder.inttoptr(place, ir.IntType(bits).as_pointer()))


def _unlike(builder: Builder, array: ir.Value, dtype: np.dtype, ndim: int) -> ir.Value:
    """Whether an array has another number of dimensions, type of element or byte order."""
    held = _at(builder, array, _HEADER + 40)
    code, order = (_at(builder, held, _HEADER + offset, 8) for offset in (9, 10))
    codes = [ord(char) for char in np.typecodes["All"] if np.dtype(char) == dtype]  # l and q agree.
    other_type = reduce(
        builder.and_, [builder.icmp_signed("!=", code, code.type(c)) for c in codes]
    )
    swapped = builder.icmp_signed("==", order, order.type(ord(">" if np.little_endian else "<")))
    dimensions = _at(builder, array, _HEADER + 8, 32)
    other_shape = builder.icmp_signed("!=", dimensions, dimensions.type(ndim))
    return reduce(builder.or_, [other_type, swapped, other_shape])


def _argument(context: Target, builder: Builder, kind: Type, word: ir.Value) -> ir.Value:
    if not isinstance(kind, types.Array):
        return word if kind == types.int64 else context.get_dummy_value()
    data, shape, strides = (_at(builder, word, _HEADER + offset) for offset in (0, 16, 24))
    array = context.make_array(kind)(context, builder)
    shape, strides = (
        cgutils.pack_array(builder, [_at(builder, each, 8 * k) for k in range(kind.ndim)])
        for each in (shape, strides)
    )
    data, size = (
        builder.inttoptr(data, array.data.type),
        _WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype))),
    )
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
    )
    return array._getvalue()
