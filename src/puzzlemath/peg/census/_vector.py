"""A row of the bitmap as one value: eight words in an LLVM vector.

LLVM turns these operations into AVX-512, AVX2, NEON or scalar code, whichever the machine has.
Loads and stores are not bounds-checked; `Layout.new_bitmap` leaves room for those that overhang.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, 8)


class _RowType(types.Type):  # type: ignore[misc]
    pass


_ROW = _RowType("row512")
register_model(_RowType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))
_WORDS = types.Array(types.uint64, 1, "C")


def _operation(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a numba intrinsic of a function from an IR builder and IR values to an IR value."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value).data if kind == _WORDS else value
                for kind, value in zip(signature.args, values, strict=True)
            ]
            return emit(builder, *values) or context.get_dummy_value()

        # numba reads the number of arguments off the typing function.
        typers: list[Callable[..., Any]] = [
            lambda _, a: (signature, generate),
            lambda _, a, b: (signature, generate),
            lambda _, a, b, c: (signature, generate),
        ]
        return intrinsic(typers[len(signature.args) - 1])

    return define


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _at(builder: Any, words: Any, offset: Any) -> Any:
    return builder.bitcast(builder.gep(words, [offset]), _VECTOR.as_pointer())


def _spread(builder: Any, word: Any) -> Any:
    lane = builder.insert_element(_VECTOR(None), word, _WORD(0))
    return builder.shuffle_vector(lane, lane, ir.VectorType(ir.IntType(32), 8)(None))


@_operation(_ROW(_WORDS, types.int64))
def load(builder: Any, words: Any, offset: Any) -> Any:
    return builder.load(_at(builder, words, offset), align=8, typ=_VECTOR)


@_operation(types.void(_WORDS, types.int64, _ROW))
def store(builder: Any, words: Any, offset: Any, row: Any) -> None:
    builder.store(row, _at(builder, words, offset), align=8)


@_operation(_ROW(types.uint64))
def spread(builder: Any, word: Any) -> Any:
    return _spread(builder, word)


@_operation(_ROW(_ROW, _ROW))
def both(builder: Any, a: Any, b: Any) -> Any:
    return builder.and_(a, b)


@_operation(_ROW(_ROW, _ROW))
def either(builder: Any, a: Any, b: Any) -> Any:
    return builder.or_(a, b)


@_operation(_ROW(_ROW, _ROW))
def without(builder: Any, a: Any, b: Any) -> Any:
    return builder.xor(a, builder.and_(a, b))


@_operation(_ROW(_ROW, _ROW))
def plus(builder: Any, a: Any, b: Any) -> Any:
    return builder.add(a, b)


@_operation(_ROW(_ROW, types.int64))
def rotate(builder: Any, row: Any, bits: Any) -> Any:
    """Each word rotated to the right."""
    return _call(builder, "llvm.fshr.v8i64", _VECTOR, row, row, _spread(builder, bits))


@_operation(types.int64(_ROW))
def occupied(builder: Any, row: Any) -> Any:
    """A bit for each word that is not zero."""
    lanes = builder.icmp_unsigned("!=", row, _VECTOR(None))
    return builder.zext(builder.bitcast(lanes, ir.IntType(8)), _WORD)


@_operation(types.int64(types.uint64))
def popcount(builder: Any, word: Any) -> Any:
    return builder.ctpop(word)


@_operation(types.int64(types.uint64))
def lowest(builder: Any, word: Any) -> Any:
    """The place of the lowest set bit."""
    return builder.cttz(word, ir.IntType(1)(1))


@_operation(types.void(_WORDS, types.int64))
def prefetch(builder: Any, words: Any, offset: Any) -> None:
    """Start to bring a word into the cache, for reading."""
    int32 = ir.IntType(32)
    address = builder.gep(words, [offset])
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, int32(0), int32(3), int32(1))
