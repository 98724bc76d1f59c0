#include "Tests/Support/Sibling.h"

#include "Models/Espresso/Limits.h"
#include "Models/ModelFile.h"
#include "Models/ModelLoader.h"
#include "Tests/Support/Signals.h"

#include <cmath>
#include <random>
#include <sstream>

namespace lull::test {
namespace {

template <typename... Parts>
std::string join(const Parts&... parts) {
    std::ostringstream text;
    (text << ... << parts);
    return text.str();
}

template <typename T>
void appendBytes(std::string& bytes, T value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// Truncates, and takes what is too small for a normal half as zero.
std::uint16_t narrow(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    return std::abs(value) < 1e-4F
               ? 0
               : std::uint16_t((bits >> 16U & 0x8000U) | (((bits & 0x7FFFFFFFU) >> 13U) - (112U << 10U)));
}

class Writer {
public:
    Writer(const SiblingShape& shape, unsigned seed) : shape_(shape), random_(seed) {}

    ModelFiles write() {
        const int inputs = int(shape_.inputDelays.size());
        const std::string audio = history(expand("audio", 2), shape_.encoderTaps - shape_.hop);
        const std::string encoded =
            squeeze(convolution(audio, inputs, shape_.channels, shape_.encoderTaps,
                                join(R"("fused_relu":1,"stride_x":)", shape_.hop), inputs * shape_.encoderTaps));

        std::string x = squeeze(pointwise(norm(encoded)));
        int lookAhead = 0;
        for (int i = 0; i < std::ssize(shape_.dilations); ++i) {
            const int skipDelay = i < shape_.lookAheadBlocks ? shape_.dilations[i] : 0;
            x = block(x, shape_.dilations[i], skipDelay);
            lookAhead += skipDelay;
        }

        const int pad = shape_.maskTaps / 2;
        x = add("convolution", expand(x, 1),
                join(R"("K":1,"C":1,"Nx":1,"Ny":)", shape_.maskTaps, R"(,"pad_t":)", pad, R"(,"pad_b":)", pad, ",",
                     weights(shape_.maskTaps, shape_.maskTaps * 4)));
        x = add("activation", x, R"("mode":3)");
        x = squeeze(binary(delay(expand(encoded, 1), lookAhead), x, 1), 1);
        const int bias = blob(1, 0.01F, 0, false);
        add("deconvolution", history(expand(x, 2), 1),
            join(R"("K":)", shape_.channels, R"(,"C":1,"Ny":1,"Nx":)", 2 * shape_.hop, R"(,"stride_x":)", shape_.hop,
                 R"(,"pad_l":)", shape_.hop, R"(,"pad_r":)", shape_.hop, R"(,"has_biases":1,"blob_biases":)", bias,
                 R"(,"blob_weights":)", blob(shape_.channels * 2 * shape_.hop, 0.1F, 0, false)));

        std::string file;
        appendBytes(file, std::uint64_t(blobCount_));
        return {card(), R"({"format_version":200,"layers":[)" + layers_ + "]}", file + table_ + payloads_};
    }

private:
    [[nodiscard]] std::string card() const {
        std::string delays;
        for (const int delay : shape_.inputDelays)
            delays += join(delays.empty() ? "" : ",", delay);
        return join(R"({"format_version":1,"name":"sibling","graph":"graph.net","weights":"graph.weights",)",
                    R"("output_delay":0,"sample_rate":)", shape_.sampleRate, R"(,"input_delays":[)", delays, "]}");
    }

    std::string add(const char* type, const std::string& bottom, const std::string& fields, std::string top = {}) {
        if (top.empty())
            top = join("t", ++tensorCount_);
        layers_ += join(layers_.empty() ? "" : ",\n", R"({"type":")", type, R"(","name":")", top, R"(","top":")", top,
                        R"(","bottom":")", bottom, "\",", fields, "}");
        return top;
    }

    int blob(int count, float spread, float mean, bool half) {
        std::normal_distribution<float> normal(mean, spread);
        for (int i = 0; i < count; ++i) {
            if (half)
                appendBytes(payloads_, narrow(normal(random_)));
            else
                appendBytes(payloads_, normal(random_));
        }
        appendBytes(table_, std::uint64_t(++blobCount_));
        appendBytes(table_, std::uint64_t(count) * (half ? 2 : 4));
        return blobCount_;
    }

    std::string weights(int count, int fanIn) {
        const int id = blob(count, 1 / std::sqrt(float(fanIn)), 0, shape_.halfWeights);
        return shape_.halfWeights ? join(R"("weights":{"W_f32_compressed_f16":)", id, "}")
                                  : join(R"("blob_weights":)", id);
    }

    std::string convolution(const std::string& x, int inputs, int outputs, int taps, const std::string& fields,
                            int fanIn) {
        return add("convolution", x,
                   join(R"("K":)", inputs, R"(,"C":)", outputs, R"(,"Ny":1,"Nx":)", taps, ",", fields, ",",
                        weights(outputs * fanIn, fanIn)));
    }

    std::string expand(const std::string& x, int axis) { return add("expand_dims", x, join(R"("nd_axis":)", axis)); }
    std::string squeeze(const std::string& x, int axis = 2) { return add("squeeze", x, join(R"("nd_axis":)", axis)); }

    std::string pointwise(const std::string& x) {
        return convolution(expand(x, 2), shape_.channels, shape_.channels, 1, R"("n_groups":1)", shape_.channels);
    }

    std::string prelu(const std::string& x) {
        return squeeze(add("activation", x, join(R"("mode":2,"alpha":)", double(random_() % 200) / 100 - 0.5)));
    }

    std::string norm(const std::string& x) {
        const char* swap = R"("axis_w":1,"axis_h":0,"axis_k":2)";
        const int gain = blob(shape_.channels, 0.2F, 1, false);
        const int offset = blob(shape_.channels, 0.2F, 0, false);
        const std::string fields = join(R"("tf_layernorm":1,"biased_std":1,"eps":1e-6,"weights":{"wGamma":)", gain,
                                        R"(,"wBeta":)", offset, "}");
        return add("transpose", add("instancenorm_1d", add("transpose", x, swap), fields), swap);
    }

    std::string history(const std::string& x, int length) {
        if (length == 0)
            return x;
        const std::string state = join("s", ++tensorCount_);
        std::string joined = add("general_concat", state + "__in_state," + x, R"("axis":0)");
        add("slice", joined, join(R"("axis":0,"end":0,"start":)", -length), state + "__out_state");
        return joined;
    }

    std::string delay(const std::string& x, int hops) {
        return hops == 0 ? x : add("crop", history(x, hops), join(R"("r":)", hops));
    }

    std::string binary(const std::string& a, const std::string& b, int operation) {
        return add("elementwise", random_() % 2 == 0 ? a + "," + b : b + "," + a, join(R"("operation":)", operation));
    }

    std::string block(const std::string& x, int dilation, int skipDelay) {
        std::string y = expand(history(norm(prelu(pointwise(x))), 2 * dilation), 2);
        y = convolution(y, shape_.channels, shape_.channels, 3,
                        join(R"("n_groups":)", shape_.channels, R"(,"dilation_x":)", dilation), 3);
        y = norm(prelu(y));
        return binary(delay(x, skipDelay), y, 0);
    }

    const SiblingShape& shape_;
    std::mt19937 random_;
    std::string layers_;
    std::string table_;
    std::string payloads_;
    int tensorCount_ = 0;
    int blobCount_ = 0;
};

} // namespace

SiblingShape SiblingShape::random(unsigned seed) {
    std::mt19937 random(seed);
    const auto between = [&](int lowest, int highest) { return lowest + int(random() % (highest - lowest + 1)); };
    SiblingShape shape;
    shape.channels = between(9, 100);
    shape.hop = between(3, 48);
    shape.encoderTaps = shape.hop * between(1, 2) + between(0, 1) * between(0, 9);
    shape.maskTaps = 2 * between(0, shape.channels + 2) + 1;
    shape.inputDelays.resize(between(1, 4));
    for (int& delay : shape.inputDelays)
        delay = between(0, 100);
    shape.dilations.resize(between(0, 6));
    for (int& dilation : shape.dilations)
        dilation = between(1, 12);
    shape.lookAheadBlocks = between(0, 3);
    shape.halfWeights = between(0, 2) > 0;
    return shape;
}

ModelFiles ModelFiles::reference() {
    const auto read = [](const char* name) {
        return readModelFile(sourceFolder() / "Tests/Data/Reference" / name, limits::weightsBytes);
    };
    return {read("reference.json"), read("reference.espresso.net"), read("reference.espresso.weights")};
}

ModelFiles ModelFiles::sibling(const SiblingShape& shape, unsigned seed) {
    return Writer(shape, seed).write();
}

std::shared_ptr<const TcnModel> ModelFiles::load() const {
    return std::dynamic_pointer_cast<const TcnModel>(
        loadModel({"card.json", card}, {"graph.net", graph}, {"graph.weights", weights}));
}

} // namespace lull::test
