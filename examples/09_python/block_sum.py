"""Lesson 9: lesson 1's kernel, from Python. Usage: block_sum.py path/to/block_sum.json"""

import argparse

import numpy as np
import pyopencl as cl
import pyopencl.array

from proved_kernel import LaunchError, ProvedKernel

parser = argparse.ArgumentParser(description="Runs the generated block_sum.cl with PyOpenCL.")
parser.add_argument("json", help="the block_sum.json beside it")
path = parser.parse_args().json

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
block_sum = ProvedKernel(queue, path)

x = cl.array.to_device(queue, np.arange(1000, dtype=np.float32))
sums = cl.array.zeros(queue, 4, np.float32)
block_sum(x, sums)

expected = [sum(range(k, min(k + 256, 1000))) for k in range(0, 1000, 256)]
if sums.get().tolist() != expected:
    raise SystemExit(f"WRONG: {sums.get()}")
print(sums.get(), "(correct)")

for arguments in [(x, cl.array.zeros(queue, 3, np.float32)), (x, x), (x, sums.astype(np.int32))]:
    try:
        block_sum(*arguments)
    except LaunchError as error:
        print("refused:", error)
    else:
        raise SystemExit("WRONG: a launch that breaks the proof's assumptions ran")
