"""Launches a generated .cl file, with the arguments, range and requirements from its JSON.

It takes scalars, and PyOpenCL arrays of scalars. Requirements and ranges may use integers.
"""

import itertools
import json
import math
import operator
from pathlib import Path

import numpy as np
import pyopencl as cl
import pyopencl.array


class LaunchError(Exception):
    """The launch would break an assumption of the proof."""


DTYPES = {
    "i8": np.int8, "i16": np.int16, "i32": np.int32, "i64": np.int64, "index": np.int64,
    "u8": np.uint8, "u16": np.uint16, "u32": np.uint32, "u64": np.uint64,
    "f32": np.float32, "f64": np.float64,
}


def divide(a, b):
    """As in C: towards zero."""
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


OPERATIONS = {
    "add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "negate": operator.neg,
    "divide": divide, "remainder": lambda a, b: a - b * divide(a, b),
    "ceil_divide": lambda a, b: -(-a // b), "min": min, "max": max,
    "shift_left": operator.lshift, "shift_right": operator.rshift, "bit_not": operator.invert,
    "bit_and": operator.and_, "bit_or": operator.or_, "bit_xor": operator.xor,
    "less": operator.lt, "less_equal": operator.le, "equal": operator.eq, "not_equal": operator.ne,
    "logical_not": operator.not_, "cast": int,
}


def fit(value, scalar):
    """An Index must be exact; other integers wrap."""
    if scalar == "boolean":
        return bool(value)
    limits = np.iinfo(DTYPES[scalar])
    wrapped = (value - limits.min) % 2**limits.bits + limits.min
    if scalar == "index" and wrapped != value:
        raise OverflowError("an Index overflows")
    return wrapped


def evaluate(node, arguments, form):
    op, scalar = node["op"], node["type"]

    def operand(k):
        return evaluate(node["operands"][k], arguments, form)

    if scalar in ("f32", "f64") or not isinstance(scalar, str):
        raise NotImplementedError("this example works out only integer requirements")
    if op == "constant":
        return node["value"]
    if op == "read":
        return int(arguments[node["argument"]])
    if op == "extent":
        return arguments[node["argument"]].shape[node["axis"]]
    if op == "group_count":
        return evaluate(form["groups"][node["dimension"]]["expression"], arguments, form)
    if op == "logical_and":
        return operand(0) and operand(1)
    if op == "logical_or":
        return operand(0) or operand(1)
    if op == "select":
        return operand(1 if operand(0) else 2)

    values = [operand(k) for k in range(len(node["operands"]))]
    if op.startswith("shift"):
        if scalar == "index" and not 0 <= values[1] < 64:
            raise OverflowError("an Index is shifted too far")
        values[1] %= np.iinfo(DTYPES[scalar]).bits
    return fit(OPERATIONS[op](*values), scalar)


def region(array):
    """The allocation that an array lies in, and the bytes of it that its buffer covers."""
    parent = array.base_data.associated_memobject or array.base_data
    return parent.int_ptr, array.base_data.offset, array.base_data.offset + array.base_data.size


def overlap(a, b):
    if a.size == 0 or b.size == 0:
        return False
    (parent_a, begin_a, end_a), (parent_b, begin_b, end_b) = region(a), region(b)
    return parent_a == parent_b and begin_a < end_b and begin_b < end_a


class ProvedKernel:
    """The portable form, with 64-bit indices: it is right on every device and at every size."""

    def __init__(self, queue, json_path):
        self.queue = queue
        self.about = json.loads(Path(json_path).read_text(encoding="utf-8"))
        if self.about["verdict"] != "proved":
            raise LaunchError(f"{self.about['kernel']} was not proved")
        self.form = self.about["forms"]["portable"]
        source = Path(json_path).with_name(self.form["file"]).read_text(encoding="utf-8")
        program = cl.Program(queue.context, source).build("-cl-std=CL1.2")
        self.kernel = cl.Kernel(program, self.form["entry"])

    def __call__(self, *arguments):
        parameters = self.about["arguments"]
        if len(arguments) != len(parameters):
            raise LaunchError(f"the kernel takes {len(parameters)} arguments")
        values = [v for pair in zip(parameters, arguments) for v in self.device_values(*pair)]

        buffers = [pair for pair in zip(parameters, arguments) if pair[0]["rank"] > 0]
        for (p, a), (q, b) in itertools.combinations(buffers, 2):
            if not p["mode"] == q["mode"] == "in" and overlap(a, b):
                raise LaunchError(f"{p['name']} and {q['name']} overlap")
        for requirement in self.form["requirements"]:
            if not self.value_of(requirement, arguments):
                raise LaunchError(f"{requirement['text']} ({requirement['where']}) does not hold")

        items = self.form["work_group_size"]
        size = [self.value_of(g, arguments) * n for g, n in zip(self.form["groups"], items)]
        if min(size) < 0 or math.prod(size) > self.about["size_limit"]:
            raise LaunchError(f"a launch cannot have {size} items")
        if min(size) == 0:
            return cl.enqueue_marker(self.queue)
        return self.kernel(self.queue, size, items, *values)

    def value_of(self, formula, arguments):
        try:
            return evaluate(formula["expression"], arguments, self.form)
        except ArithmeticError as error:
            raise LaunchError(f"{formula['text']}: {error}") from error

    def device_values(self, parameter, argument):
        """A scalar, or a buffer followed by its extents."""
        name, rank, limit = parameter["name"], parameter["rank"], self.about["size_limit"]
        dtype = np.dtype(DTYPES[parameter["type"]])
        if rank == 0:
            if dtype.kind != "f":
                low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
                if parameter["type"] == "index":
                    low, high = 0, limit
                if not low <= operator.index(argument) <= high:
                    raise LaunchError(f"{name} must be from {low} to {high}, but is {argument}")
            return [dtype.type(argument)]
        if not isinstance(argument, cl.array.Array) or (argument.dtype, argument.ndim) != (dtype, rank):
            raise LaunchError(f"{name} must be a device array of {dtype} with {rank} axes")
        if argument.offset or not argument.flags.c_contiguous or max(argument.size, *argument.shape) > limit:
            raise LaunchError(f"{name} must be row-major, start its buffer, and hold at most {limit}")
        return [argument.data, *map(np.int64, argument.shape)]
