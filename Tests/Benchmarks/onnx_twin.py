"""The same networks and weights for ONNX Runtime, layer for layer, with the states as inputs and outputs."""

import itertools
import time

import numpy as np
import onnxruntime
from lull_training.tcn.block_tail import EPSILON, FIRST_GAIN, NEWEST_TAP, OLDEST_TAP, SECOND_GAIN
from onnx import TensorProto, helper, numpy_helper

HOP = 40


class Builder:
    """Tensors are [1, channels, hops], as in the published graph, or [1, hops, channels], which spares ONNX Runtime
    the transposes around each norm."""

    def __init__(self, channels_last):
        self.channels_last = channels_last
        self.time_axis = 1 if channels_last else 2
        self.nodes, self.constants, self.states = [], [], {}
        self.names = (f"t{number}" for number in itertools.count())

    def constant(self, values, dtype=np.float32):
        self.constants.append(numpy_helper.from_array(np.asarray(values).astype(dtype), next(self.names)))
        return self.constants[-1].name

    def node(self, kind, *inputs, name=None, **attributes):
        inputs = [x if isinstance(x, str) else self.constant(x) for x in inputs]
        self.nodes.append(helper.make_node(kind, inputs, [name or next(self.names)], **attributes))
        return self.nodes[-1].output[0]

    def cut(self, x, start, end, axis, name=None):
        return self.node("Slice", x, *(self.constant([v], np.int64) for v in (start, end or 2**31, axis)), name=name)

    def history(self, x, channels, length, axis=None):
        axis, state = axis or self.time_axis, next(self.names)
        self.states[state] = (1, length, channels) if axis == 1 else (1, channels, length)
        joined = self.node("Concat", state, x, axis=axis)
        self.cut(joined, -length, 0, axis, name=state + "_out")
        return joined

    def delay(self, x, channels, hops):
        return self.cut(self.history(x, channels, hops), 0, -hops, self.time_axis) if hops else x

    def swap(self, x, needed):
        return self.node("Transpose", x, perm=[0, 2, 1]) if needed else x

    def norm(self, x, rows):
        x = self.node("LayerNormalization", self.swap(x, not self.channels_last), rows[0], rows[1], epsilon=EPSILON)
        return self.swap(x, not self.channels_last)

    def product(self, x, matrix):
        return self.node("MatMul", x, matrix.T) if self.channels_last else self.node("Conv", x, matrix[:, :, None])

    def taps(self, x, taps, dilation):
        channels = taps.shape[1]
        x = self.history(x, channels, 2 * dilation)
        if not self.channels_last:
            return self.node("Conv", x, taps.T[:, None], group=channels, dilations=[dilation])
        parts = [self.node("Mul", self.cut(x, k * dilation, (k - 2) * dilation, 1), taps[k]) for k in range(3)]
        return self.node("Sum", *parts)

    def build(self, weights, hops):
        channels, inputs, _ = weights.encoder.shape
        encoded = self.node("Conv", self.history("audio", inputs, HOP, axis=2), weights.encoder, strides=[HOP])
        encoded = self.swap(self.node("Relu", encoded), self.channels_last)
        x = self.product(self.norm(encoded, weights.front_norm), weights.bottleneck)
        for block in weights.blocks:
            y = self.node("LeakyRelu", self.product(x, block.mix), alpha=float(block.slopes[0]))
            y = self.norm(y, block.vectors[FIRST_GAIN:])
            y = self.taps(y, block.vectors[OLDEST_TAP : NEWEST_TAP + 1], block.dilation)
            y = self.norm(self.node("LeakyRelu", y, alpha=float(block.slopes[1])), block.vectors[SECOND_GAIN:])
            x = self.node("Add", self.delay(x, channels, block.skip_delay), y)
        padded = np.pad(weights.mask_taps, channels - 1 - len(weights.mask_taps) // 2)
        mask = self.node("Sigmoid", self.product(x, np.lib.stride_tricks.sliding_window_view(padded, channels)[::-1]))
        x = self.node("Mul", self.delay(encoded, channels, sum(block.skip_delay for block in weights.blocks)), mask)
        x = self.swap(self.history(x, channels, 1), self.channels_last)
        self.node("ConvTranspose", x, weights.decoder[:, None], strides=[HOP], pads=[HOP, HOP], name="cleaned")
        return self.model({"audio": (1, inputs, hops * HOP)}, {"cleaned": (1, 1, hops * HOP)}, opset=17)

    def model(self, inputs, outputs, opset):
        def ports(first, suffix):
            shapes = first | {name + suffix: shape for name, shape in self.states.items()}
            return [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in shapes.items()]

        graph = helper.make_graph(self.nodes, "twin", ports(inputs, ""), ports(outputs, "_out"), self.constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=10)


class BandBuilder(Builder):
    """From one frame's features to its gains. Tensors are [bands, channels]."""

    def __init__(self):
        super().__init__(channels_last=True)

    def silu(self, x):
        return self.node("Mul", x, self.node("Sigmoid", x))

    def reshape(self, x, *shape):
        return self.node("Reshape", x, self.constant(shape, np.int64))

    def rms_norm(self, x, channels):
        return self.node("RMSNormalization", x, np.ones(channels), epsilon=1e-5)

    def enter(self, x, own, parts):
        x, hidden = self.rms_norm(x, len(own["up"])), len(own["down"])
        columns = [slice(part * hidden, (part + 1) * hidden) for part in range(parts)]
        return [self.node("Gemm", x, own["up"][:, part], own["bias"][:, part]) for part in columns]

    def time(self, x, own):
        (update, value, gate), state = self.enter(x, own, 3), next(self.names)
        self.states[state] = (len(own["bias"]), len(own["down"]))
        step = self.node("Mul", self.node("Sigmoid", update), self.node("Sub", value, state))
        mean = self.node("Add", state, step, name=state + "_out")
        return self.node("Gemm", self.node("Mul", mean, self.silu(gate)), own["down"], x)

    def bands(self, x, own):
        (value, gate), (hidden, bands, _) = self.enter(x, own, 2), own["mix"].shape
        value = self.reshape(self.node("Transpose", self.silu(value)), hidden, 1, bands)
        mixed = self.reshape(self.node("MatMul", value, own["mix"].transpose(0, 2, 1)), hidden, bands)
        return self.node("Gemm", self.node("Mul", self.node("Transpose", mixed), gate), own["down"], x)

    def whole(self, x, own):
        y = self.silu(self.node("MatMul", self.reshape(self.node("MatMul", x, own["squeeze"]), 1, -1), own["gather"]))
        y = self.node("MatMul", self.rms_norm(self.time(y, own), len(own["up"])), own["scatter"])
        return self.node("Gemm", self.reshape(y, -1, len(own["expand"])), own["expand"], x)

    def build(self, stack, tensors):
        def part(prefix):
            return {name.removeprefix(prefix): value for name, value in tensors.items() if name.startswith(prefix)}

        encoder, decoder = part("encoder."), part("decoder.")
        encoded = self.silu(self.node("Gemm", "features", encoder["first"], encoder["place"]))
        x = self.node("MatMul", encoded, encoder["second"])
        for index, kind in enumerate(stack):
            x = getattr(self, kind)(x, part(f"stack.{index}."))
        logits = self.node("Gemm", x, decoder["last"], self.node("Gemm", encoded, decoder["direct"], decoder["bias"]))
        self.node("Sigmoid", logits, name="gains")
        features = (len(encoder["place"]), len(encoder["first"]))
        return self.model({"features": features}, {"gains": decoder["bias"].shape}, opset=23)


class OnnxTwin:
    """One thread, fixed shapes, full graph optimisation, and two bindings that swap the states without a copy."""

    def __init__(self, model, states):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.set_denormal_as_zero", "1")
        self.session = onnxruntime.InferenceSession(model.SerializeToString(), options)
        self.ports = self.session.get_inputs()[0], self.session.get_outputs()[0]
        self.input, self.output = (np.zeros(port.shape, np.float32) for port in self.ports)
        self.states = [{name: np.zeros(shape, np.float32) for name, shape in states.items()} for _ in range(2)]
        self.bindings = [self.bind(*self.states), self.bind(*self.states[::-1])]

    def bind(self, old, new):
        binding = self.session.io_binding()
        for name, array in (old | {self.ports[0].name: self.input}).items():
            binding.bind_input(name, "cpu", 0, np.float32, array.shape, array.ctypes.data)
        for name, array in (
            {key + "_out": value for key, value in new.items()} | {self.ports[1].name: self.output}
        ).items():
            binding.bind_output(name, "cpu", 0, np.float32, array.shape, array.ctypes.data)
        return binding

    def run(self, inputs):
        """Returns each call's output from zero states, and the seconds spent inside ONNX Runtime."""
        for state in self.states[0].values():
            state.fill(0)
        outputs, seconds = [], 0
        for call, block in enumerate(inputs):
            self.input[:] = block
            start = time.perf_counter()
            self.session.run_with_iobinding(self.bindings[call % 2])
            seconds += time.perf_counter() - start
            outputs.append(self.output.copy())
        return np.array(outputs), seconds
