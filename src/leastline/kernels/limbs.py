"""Fixed-point accumulators wide enough for any sum of products of three float64 values.

An accumulator is `LIMBS` int64s; limb k counts units of 2**(32 k - BIAS). A deposit adds less
than 2**32 to each limb that it touches, so carries can wait for 2**31 deposits.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from llvmlite.ir import IRBuilder as Builder
from numba import types
from numba.core.base import BaseContext as Target
from numba.core.types import Type
from numba.core.typing import Context as Typer
from numba.core.typing import Signature as Call

from leastline.kernels.jit import inline, subroutine
from leastline.kernels.lanes import Lowered, Pointer, Values, address, instruction

BIAS = 3232  # The smallest product is 2**(-3 * 1074).
LIMBS = 208  # The largest is below 2**(3 * 1024), which leaves 10 limbs for carries and the sign.


@instruction
def deposit(typer: Typer, limbs: Type, negative: Type, exponent: Type, factors: Type) -> Lowered:
    """Add ±2**exponent times the product of a tuple of uint64 factors."""

    def generate(context: Target, builder: Builder, signature: Call, values: Values) -> None:
        accumulator, is_negative, power, packed = values
        int64, digits = ir.IntType(64), 2 * len(factors) + 1
        wide = ir.IntType(32 * digits)
        position = builder.add(power, int64(BIAS))
        product = builder.zext(builder.shl(int64(1), builder.and_(position, int64(31))), wide)
        for k in range(len(factors)):
            product = builder.mul(product, builder.zext(builder.extract_value(packed, k), wide))
        first = builder.lshr(position, int64(5))
        sign = builder.sext(is_negative, int64)
        for k in range(digits):
            digit = builder.trunc(builder.lshr(product, wide(32 * k)), ir.IntType(32))
            signed = builder.sub(builder.xor(builder.zext(digit, int64), sign), sign)
            at = address(context, builder, limbs, accumulator, builder.add(first, int64(k)), int64)
            builder.store(builder.add(builder.load(at), signed), at)

    return types.void(limbs, types.boolean, types.int64, factors), generate


@inline
def deposit_integer(limbs: Pointer, value: Any, exponent: int) -> None:
    deposit(limbs, value < 0, exponent, (np.uint64(abs(value)),))


@subroutine
def pack(limbs: Pointer, count: int, digits: Pointer) -> tuple[int, int]:
    """Write `count` accumulators as little-endian two's-complement numbers of equal length.

    Limbs that all leave unused are skipped. Returns the length in 32-bit digits, and the power
    of two that the lowest digit counts, which is never positive.
    """
    low, high = BIAS // 32, BIAS // 32
    for row in range(count):
        accumulator = row * LIMBS
        for k in range(LIMBS):
            used = limbs[accumulator + k] != 0
            low = min(low, k if used else LIMBS)
            high = max(high, k if used else 0)
    length = high - low + 3
    for row in range(count):
        carry = 0
        for k in range(length):
            carry += limbs[row * LIMBS + low + k]
            digits[row * length + k] = carry & 0xFFFFFFFF
            carry >>= 32
    return length, 32 * low - BIAS
