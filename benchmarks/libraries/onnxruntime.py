"""ONNX Runtime, on its own tensors so that no input or result is copied."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import onnxruntime as ort
from data import Array, place
from onnx import helper
from problems import Bag, Gather, Problem, Warp

from libraries import Idiom

OPSET, IR_VERSION = 20, 9


def idioms(problem: Problem) -> Iterator[Idiom]:
    match problem:
        case Gather(params, indices, batch_dims) if params.dtype.kind != "c":
            node = _node("GatherND", batch_dims=batch_dims)
            yield _session([node], a=params, b=place(indices, np.int64))
            if problem.depth == 1 and not batch_dims:
                yield _session([_node("Gather")], a=params, b=indices[..., 0])
        case Bag(table, ids):
            nodes = [
                helper.make_node("Gather", ["a", "b"], ["rows"]),
                helper.make_node("ReduceSum", ["rows", "axes"], ["result"], keepdims=0),
            ]
            yield _session(nodes, a=table, b=ids[..., 0], axes=np.array([1]))
        case Warp():
            images, grid = problem.make_planar_inputs()
            node = _node("GridSample", align_corners=1, padding_mode="border")
            yield _session([node], a=images, b=grid)._replace(
                read=lambda results: np.moveaxis(results[0].numpy(), 1, -1)
            )


def _node(op: str, **attributes: Any) -> Any:
    return helper.make_node(op, ["a", "b"], ["result"], **attributes)


def _session(nodes: Sequence[Any], **inputs: Array) -> Idiom:
    """The nodes compute "result", which has the type of "a"."""
    types = {n: helper.np_dtype_to_tensor_dtype(x.dtype) for n, x in inputs.items()}
    graph = helper.make_graph(
        nodes,
        "benchmark",
        [helper.make_tensor_value_info(n, types[n], inputs[n].shape) for n in inputs],
        [helper.make_tensor_value_info("result", types["a"], None)],
    )
    model = helper.make_model(
        graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION
    )
    options = ort.SessionOptions()
    # Its default counts the machine's cores, even those that we may not use.
    options.intra_op_num_threads = len(os.sched_getaffinity(0))
    session = ort.InferenceSession(
        model.SerializeToString(), options, ["CPUExecutionProvider"]
    )
    values = {n: ort.OrtValue.ortvalue_from_numpy(x) for n, x in inputs.items()}
    return Idiom(
        ", ".join(node.op_type for node in nodes),
        lambda: session.run_with_ort_values(["result"], values),
        lambda results: results[0].numpy(),
    )
