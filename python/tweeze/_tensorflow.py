"""Compiling a tf.function. TensorFlow is imported only when one is given."""

import importlib
import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from tweeze._compile import compile
from tweeze._errors import show

_FREEZER = "tensorflow.python.framework.convert_to_constants"
_FUNCTION_TYPES = "tensorflow.core.function.polymorphism.function_type"


def from_tensorflow(concrete_function: Any, device: str = "cpu") -> Callable[..., Any]:
    """Compiles a concrete function of TensorFlow, strings included.

    Variables and captured tensors keep the values that they have now. The result
    takes the same arguments, as tensors or as anything that `compile`'s functions
    take, and gives the same structure, of NumPy arrays and Strings.

    Raises:
        CompileError: The function holds an op that cannot be imported.
    """
    tf = importlib.import_module("tensorflow")
    if getattr(concrete_function, "input_signature", None) is not None:
        concrete_function = concrete_function.get_concrete_function()
    if not isinstance(concrete_function, tf.types.experimental.ConcreteFunction):
        raise TypeError(
            "expected what tf.function(f).get_concrete_function(...) returns, "
            f"not {type(concrete_function)}"
        )
    traced = concrete_function.structured_input_signature
    outputs = concrete_function.structured_outputs
    for leaf in tf.nest.flatten(traced):
        is_dense = isinstance(leaf, tf.TensorSpec) and leaf.dtype != tf.resource
        if isinstance(leaf, tf.TypeSpec) and not is_dense:
            raise TypeError(f"only dense tensors can be passed, not {leaf}")
    for leaf in tf.nest.flatten(outputs):
        # A function that was loaded from a SavedModel has specs here.
        if leaf is not None and not isinstance(leaf, tf.Tensor | tf.TensorSpec):
            raise TypeError(f"only dense tensors can be returned, not {type(leaf)}")

    module = compile(_to_mlir(tf, concrete_function), device)
    (compiled,) = (module[name] for name in module)
    signature, specs = _read_signature(tf, concrete_function)
    to_identifier = importlib.import_module(_FUNCTION_TYPES).sanitize_arg_name

    def call(*args: Any, **kwargs: Any) -> Any:
        # TensorFlow's parameters are identifiers, but it takes "user/id" for one.
        named = {
            name if name in specs else to_identifier(name): value
            for name, value in kwargs.items()
        }
        if len(named) < len(kwargs):
            raise TypeError(f"two of {show(list(kwargs))} name the same argument")
        given = signature.bind(*args, **named).arguments
        tensors = (
            tensor
            for name, spec in specs.items()
            if name in given
            for tensor in _flatten(tf, name, spec, given[name])
        )
        results = compiled(*tensors)
        remaining = iter(results if isinstance(results, tuple) else [results])
        return tf.nest.map_structure(
            lambda leaf: None if leaf is None else next(remaining), outputs
        )

    return call


def _to_mlir(tf: Any, function: Any) -> str:
    frozen = importlib.import_module(_FREEZER).convert_variables_to_constants_v2(
        function, lower_control_flow=False
    )
    inputs = frozen.inputs[: len(frozen.inputs) - len(frozen.captured_inputs)]
    # A frozen function has no definition of its own to convert.
    caller = tf.function(lambda *tensors: frozen(*tensors), autograph=False)
    specs = [tf.TensorSpec(x.shape, x.dtype) for x in inputs]
    return str(
        tf.mlir.experimental.convert_function(caller.get_concrete_function(*specs))
    )


def _read_signature(tf: Any, function: Any) -> tuple[inspect.Signature, dict[str, Any]]:
    """Returns the parameters, and what each was traced with, in the inputs' order."""
    positional, by_name = function.structured_input_signature
    parameters = list(function.function_type.parameters.values())
    names = [p.name for p in parameters if p.kind != p.KEYWORD_ONLY]
    specs = dict(zip(names, positional, strict=False))
    specs |= {name: by_name[name] for name in sorted(by_name)}

    def is_required(spec: Any) -> bool:
        return any(isinstance(leaf, tf.TensorSpec) for leaf in tf.nest.flatten(spec))

    # A plain value was fixed by tracing, so it may be left out.
    signature = inspect.Signature(
        [
            inspect.Parameter(
                p.name, p.kind, default=p.empty if is_required(specs[p.name]) else None
            )
            for p in parameters
        ],
        __validate_parameters__=False,
    )
    return signature, specs


def _flatten(tf: Any, name: str, spec: Any, value: Any) -> Iterator[Any]:
    """Unlike tf.nest, takes a list as one tensor where one was traced."""
    if isinstance(spec, tf.TensorSpec):
        yield value.numpy() if tf.is_tensor(value) else value
    elif isinstance(spec, Mapping):
        if not isinstance(value, Mapping) or set(value) != set(spec):
            raise TypeError(f"{name} must be a dict with the keys {sorted(spec)}")
        for key in sorted(spec):
            yield from _flatten(tf, f"{name}[{key!r}]", spec[key], value[key])
    elif isinstance(spec, list | tuple):
        if not isinstance(value, list | tuple) or len(value) != len(spec):
            raise TypeError(f"{name} must be a sequence of {len(spec)}")
        for i, pair in enumerate(zip(spec, value, strict=True)):
            yield from _flatten(tf, f"{name}[{i}]", *pair)
    elif value != spec:
        raise TypeError(
            f"{name} was traced as {show(spec)}, and cannot be {show(value)}"
        )
