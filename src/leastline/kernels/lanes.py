"""A SIMD vector of float64 for Numba, so that a kernel says exactly what runs in parallel.

LLVM vectorises a sum only when allowed to reorder it, and that licence also deletes the error
terms that exact arithmetic lives on. With `Lanes`, each lane is plain IEEE arithmetic.

`+ - * /`, `abs` and comparisons work lane by lane, and a number beside a vector is repeated.
Comparisons give masks, which combine with `& | ~`. The operations of `plain` are defined here for
vectors and numbers alike. A pointer may stand for an array. No access is bounds-checked.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from llvmlite import ir
from llvmlite.ir import IRBuilder as Builder
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext as Target
from numba.core.types import Type
from numba.core.typing import Context as Typer
from numba.core.typing import Signature as Call
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    overload,
    register_model,
    type_callable,
)

from leastline.kernels.loading import processor
from leastline.kernels.plain import fma, lane_count, lanes_at, put_lanes, select, sqrt

# For annotations in kernels; Python never holds either.
Vector = Any
Pointer = Any

Values = Sequence[ir.Value]
Emit = Callable[..., ir.Value]
Lowered = tuple[Call, Callable[[Target, Builder, Call, Values], ir.Value | None]]

NATIVE = processor().lanes  # In one register.

_INT32 = ir.IntType(32)
_VECTOR = ir.VectorType(ir.DoubleType(), NATIVE)


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Lanes{width}")


class Mask(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Mask{width}")


class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: object, kind: Lanes | Mask) -> None:
        element = ir.DoubleType() if isinstance(kind, Lanes) else ir.IntType(1)
        super().__init__(manager, kind, ir.VectorType(element, kind.width))


register_model(Lanes)(_Model)
register_model(Mask)(_Model)


def instruction(typer: Callable[..., Lowered]) -> Callable[..., Any]:
    """Numba's `intrinsic`, with integer constants visible as `literal_value`."""
    declared: Callable[..., Any] = intrinsic(prefer_literal=True)(typer)
    return declared


def _widest(*kinds: Type) -> Type:
    """The vector type that these operands make, or float64 if all are numbers."""
    widths = [kind.width for kind in kinds if isinstance(kind, Lanes | Mask)]
    return Lanes(widths[0]) if widths else types.float64


def _convert(
    context: Target, builder: Builder, value: ir.Value, kind: Type, wanted: Type
) -> ir.Value:
    """`value` as the type `wanted`, repeating a number across the lanes."""
    if isinstance(kind, Lanes):
        return value
    number = context.cast(builder, value, kind, types.float64)
    if not isinstance(wanted, Lanes):
        return number
    blank = context.get_value_type(wanted)(ir.Undefined)
    first = builder.insert_element(blank, number, _INT32(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(_INT32, wanted.width)(None))


def _operands(
    context: Target, builder: Builder, signature: Call, values: Values, skip: int = 0
) -> list[ir.Value]:
    wanted = _widest(*signature.args)
    pairs = zip(values[skip:], signature.args[skip:], strict=True)
    return [_convert(context, builder, value, kind, wanted) for value, kind in pairs]


def _call(builder: Builder, name: str, values: list[ir.Value]) -> ir.Value:
    kind = values[0].type
    suffix = f"v{kind.count}f64" if isinstance(kind, ir.VectorType) else "f64"
    declared = ir.FunctionType(kind, [kind] * len(values))
    function = cgutils.get_or_insert_function(builder.module, declared, f"llvm.{name}.{suffix}")
    return builder.call(function, values)


def address(
    context: Target,
    builder: Builder,
    kind: Type,
    array: ir.Value,
    index: ir.Value,
    pointee: ir.Type,
) -> ir.Value:
    """The address of element `index` of an array's memory, as that of a `pointee`."""
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(array, [index]), pointee.as_pointer())


@instruction
def pointer(typer: Typer, array: Type, index: Type) -> Lowered:
    """Like `array[index:]`, but free to make and to pass. It does not keep the array alive."""

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> ir.Value:
        return address(
            context, builder, array, values[0], values[1], context.get_data_type(array.dtype)
        )

    return types.CPointer(array.dtype)(array, types.intp), generate


@instruction
def as_integers(typer: Typer, floats: Type) -> Lowered:
    """A pointer to the same memory as int64."""

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> ir.Value:
        return builder.bitcast(values[0], ir.IntType(64).as_pointer())

    return types.CPointer(types.int64)(floats), generate


@instruction
def word_at(typer: Typer, byte_address: Type) -> Lowered:
    """The int64 at an address, which need not be a multiple of 8."""

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> ir.Value:
        return builder.load(builder.inttoptr(values[0], ir.IntType(64).as_pointer()), align=1)

    return types.int64(types.int64), generate


@instruction
def load(typer: Typer, array: Type, index: Type, width: Type) -> Lowered:
    """`width` consecutive elements of a float64 or float32 array, as float64 lanes."""

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> ir.Value:
        stored = ir.VectorType(context.get_value_type(array.dtype), width.literal_value)
        at = address(context, builder, array, values[0], values[1], stored)
        wanted = context.get_value_type(signature.return_type)
        return builder.fpext(builder.load(at, align=1), wanted)

    return Lanes(width.literal_value)(array, types.intp, width), generate


@instruction
def store(typer: Typer, array: Type, index: Type, vector: Type) -> Lowered:
    """Write the lanes to consecutive elements of a float64 array."""

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> None:
        at = address(context, builder, array, values[0], values[1], values[2].type)
        builder.store(values[2], at, align=1)

    return types.void(array, types.intp, vector), generate


@instruction
def prefetch(typer: Typer, array: Type, index: Type) -> Lowered:
    """Ask for an element to be brought into the cache. An index past the end is harmless."""

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> None:
        at = address(context, builder, array, values[0], values[1], ir.IntType(8))
        declared = ir.FunctionType(ir.VoidType(), [at.type, _INT32, _INT32, _INT32])
        function = cgutils.get_or_insert_function(builder.module, declared, "llvm.prefetch.p0")
        builder.call(function, [at, _INT32(0), _INT32(3), _INT32(1)])

    return types.void(array, types.intp), generate


@instruction
def repeat(typer: Typer, number: Type, width: Type) -> Lowered:
    """One number in each of `width` lanes."""

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> ir.Value:
        return _convert(context, builder, values[0], number, signature.return_type)

    return Lanes(width.literal_value)(number, width), generate


@instruction
def repeat_like(typer: Typer, number: Type, other: Type) -> Lowered:
    """The number, in as many lanes as `other` has, if any."""

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> ir.Value:
        return _convert(context, builder, values[0], number, other)

    return other(number, other), generate


@instruction
def lane_numbers(typer: Typer) -> Lowered:
    """0, 1, 2 … in the lanes."""
    return Lanes(NATIVE)(), lambda *_: _VECTOR([float(k) for k in range(NATIVE)])


@instruction
def lane_integers(typer: Typer) -> Lowered:
    """Room on the stack for an int64 for each lane. It lasts until the caller returns."""

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> ir.Value:
        return cgutils.alloca_once(builder, ir.IntType(64), size=NATIVE)

    return types.CPointer(types.int64)(), generate


def _each(builder: Builder, first: ir.Value, places: ir.Value, width: int) -> list[ir.Value]:
    """The address at each lane's place."""
    steps = (builder.load(builder.gep(places, [_INT32(k)])) for k in range(width))
    return [builder.gep(first, [step]) for step in steps]


@instruction
def gather(typer: Typer, first: Type, places: Type) -> Lowered:
    """`first[places[k]]` in lane k.

    None for `places` gives the number `first[0]`, and a vector as many in a row as it has lanes.
    """
    kind = Lanes(NATIVE) if isinstance(places, types.CPointer) else _widest(places)

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> ir.Value:
        if not isinstance(places, types.CPointer):
            at = builder.bitcast(values[0], context.get_value_type(kind).as_pointer())
            return builder.load(at, align=8)
        vector = _VECTOR(ir.Undefined)
        for k, at in enumerate(_each(builder, values[0], values[1], NATIVE)):
            vector = builder.insert_element(vector, builder.load(at), _INT32(k))
        return vector

    return kind(first, places), generate


@instruction
def scatter(typer: Typer, first: Type, places: Type, value: Type) -> Lowered:
    """Write lane k to `first[places[k]]` or, if `places` is None, a number to `first[0]`."""

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> None:
        if places == types.none:
            builder.store(values[2], values[0])
            return
        for k, at in enumerate(_each(builder, values[0], values[1], value.width)):
            builder.store(builder.extract_element(values[2], _INT32(k)), at)

    return types.void(first, places, value), generate


@instruction
def tile(typer: Typer, vector: Type, width: Type) -> Lowered:
    """The lanes over and over, until there are `width`."""

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> ir.Value:
        picks = [k % vector.width for k in range(width.literal_value)]
        return builder.shuffle_vector(
            values[0], values[0], ir.VectorType(_INT32, len(picks))(picks)
        )

    return Lanes(width.literal_value)(vector, width), generate


@instruction
def as_floats(typer: Typer, integers: Type) -> Lowered:
    """Each lane's integer, in the lane."""

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> ir.Value:
        at = builder.bitcast(values[0], ir.VectorType(ir.IntType(64), NATIVE).as_pointer())
        return builder.sitofp(builder.load(at, align=1), _VECTOR)

    return Lanes(NATIVE)(integers), generate


@instruction
def load_pairs(typer: Typer, array: Type, index: Type) -> Lowered:
    """A pair of floats for each lane, as a vector of the firsts and one of the seconds."""

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> ir.Value:
        stored = ir.VectorType(ir.DoubleType(), 2 * NATIVE)
        both = builder.load(address(context, builder, array, values[0], values[1], stored), align=1)
        picks = (ir.VectorType(_INT32, NATIVE)(list(range(k, 2 * NATIVE, 2))) for k in (0, 1))
        halves = [builder.shuffle_vector(both, both, each) for each in picks]
        return context.make_tuple(builder, signature.return_type, halves)

    return types.UniTuple(Lanes(NATIVE), 2)(array, types.intp), generate


@instruction
def on_cache_line(typer: Typer, array: Type) -> Lowered:
    """A pointer to the first 64-byte boundary in an array, which needs 8 floats to spare."""

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> ir.Value:
        int64 = ir.IntType(64)
        start = address(context, builder, array, values[0], int64(0), ir.IntType(8))
        gap = builder.and_(builder.neg(builder.ptrtoint(start, int64)), int64(63))
        return builder.bitcast(builder.gep(start, [gap]), ir.DoubleType().as_pointer())

    return types.CPointer(types.float64)(array), generate


def _lanewise(name: str) -> Callable[..., Any]:
    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> ir.Value:
        return _call(builder, name, list(values))

    return instruction(lambda typer, a: (a(a), generate))


floor = _lanewise("floor")


@instruction
def just_below(typer: Typer, a: Type) -> Lowered:
    """The next float64 below each positive lane, and NaN for 0."""

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> ir.Value:
        bits = ir.VectorType(ir.IntType(64), a.width)
        lowered = builder.sub(builder.bitcast(values[0], bits), bits([1] * a.width))
        return builder.bitcast(lowered, values[0].type)

    return a(a), generate


def _larger(builder: Builder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.select(builder.fcmp_ordered(">", b, a), b, a)


def _smaller(builder: Builder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.select(builder.fcmp_ordered("<", b, a), b, a)


def _pairwise(combine: Emit) -> Callable[..., Any]:
    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> ir.Value:
        return combine(builder, *_operands(context, builder, signature, values))

    return instruction(lambda typer, a, b: (_widest(a, b)(a, b), generate))


# Each gives its first operand where the second is NaN.
larger = _pairwise(_larger)
smaller = _pairwise(_smaller)


def _across(combine: Emit) -> Callable[..., Any]:
    """An instruction that folds a vector in halves down to one number."""

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> ir.Value:
        vector = values[0]
        while (half := vector.type.count // 2) > 0:
            picks = [ir.VectorType(_INT32, half)(list(range(at, at + half))) for at in (0, half)]
            vector = combine(builder, *(builder.shuffle_vector(vector, vector, p) for p in picks))
        return builder.extract_element(vector, _INT32(0))

    return instruction(lambda typer, vector: (types.float64(vector), generate))


total = _across(Builder.fadd)
largest = _across(_larger)
smallest = _across(_smaller)


@instruction
def flags(typer: Typer, mask: Type) -> Lowered:
    """A mask as an integer, with bit k for lane k: 0 where no lane is set."""

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> ir.Value:
        return builder.zext(builder.bitcast(values[0], ir.IntType(mask.width)), ir.IntType(64))

    return types.int64(mask), generate


def _binary(operation: object, emit: Emit, result: type[Lanes | Mask]) -> None:
    def typer(a: Type, b: Type) -> Type | None:
        vectors = [kind for kind in (a, b) if isinstance(kind, Lanes)]
        return result(vectors[0].width) if vectors else None

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> ir.Value:
        return emit(builder, *_operands(context, builder, signature, values))

    type_callable(operation)(lambda context: typer)
    for kinds in (Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes):
        lower_builtin(operation, *kinds)(generate)


def _closed(operation: object, emit: Emit, kind: type[Lanes | Mask], arity: int) -> None:
    """Declare an operation whose operands and result are all of one type."""

    def typer(a: Type, b: Type | None = None) -> Type | None:
        return a if isinstance(a, kind) and b in (None, a) else None

    type_callable(operation)(lambda context: typer if arity == 2 else lambda a: typer(a))
    lower_builtin(operation, *[kind] * arity)(lambda _, builder, __, values: emit(builder, *values))


def _comparison(symbol: str) -> Emit:
    compare = Builder.fcmp_unordered if symbol == "!=" else Builder.fcmp_ordered
    return lambda builder, a, b: compare(builder, symbol, a, b)


for _name, _code in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _binary(getattr(operator, _name), getattr(ir.IRBuilder, _code), Lanes)
    _binary(getattr(operator, f"i{_name}"), getattr(ir.IRBuilder, _code), Lanes)
for _name, _code in {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    _binary(getattr(operator, _name), _comparison(_code), Mask)
_closed(operator.neg, Builder.fneg, Lanes, 1)
_closed(abs, lambda builder, a: _call(builder, "fabs", [a]), Lanes, 1)
_closed(operator.and_, Builder.and_, Mask, 2)
_closed(operator.or_, Builder.or_, Mask, 2)
_closed(operator.invert, Builder.not_, Mask, 1)


def _plain(
    operation: Any, typer: Callable[..., Type], emit: Callable[..., ir.Value], masks: int = 0
) -> None:
    """Declare an operation of `plain`, which takes any masks first."""

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> ir.Value:
        return emit(
            builder, *values[:masks], *_operands(context, builder, signature, values, masks)
        )

    type_callable(operation)(lambda context: typer)
    lower_builtin(operation, types.VarArg(types.Any))(generate)


_plain(fma, lambda a, b, c: _widest(a, b, c), lambda builder, *abc: _call(builder, "fma", [*abc]))
_plain(sqrt, lambda a: _widest(a), lambda builder, a: _call(builder, "sqrt", [a]))
_plain(select, lambda mask, a, b: _widest(mask, a, b), ir.IRBuilder.select, masks=1)

_inlined = partial(overload, inline="always")
_inlined(lane_count)(lambda: lambda: NATIVE)
_inlined(lanes_at)(lambda array, index: lambda array, index: load(array, index, NATIVE))
_inlined(put_lanes)(
    lambda array, index, values: lambda array, index, values: store(array, index, values)
)
