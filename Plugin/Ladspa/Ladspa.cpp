#include "Engine/Stream.h"
#include "Models/BuiltInModels.h"

#include <ladspa.h>

#include <algorithm>
#include <array>
#include <optional>

namespace lull {
namespace {

/// Hosts store port numbers, labels and ids, so none of them may change. The audio inputs, then outputs, follow these.
enum Port : unsigned long { reductionPort, latencyPort, firstAudioPort };
constexpr unsigned long monoId = 0x4C554C; // "LUL"

template <std::size_t Channels>
class Instance {
public:
    explicit Instance(unsigned long rate) {
        if (rate >= minSampleRate && rate <= maxSampleRate)
            stream_.emplace(builtInModel(), StreamFormat{int(rate), int(Channels)});
    }

    void connect(unsigned long port, float* data) noexcept {
        if (port < ports_.size())
            ports_[port] = data;
    }

    void activate() noexcept {
        if (stream_)
            stream_->reset();
        reportLatency();
    }

    void run(std::size_t frames) noexcept LULL_REALTIME {
        reportLatency();
        float* const* input = &ports_[firstAudioPort];
        float* const* output = input + Channels;
        if (std::count(input, output + Channels, nullptr) > 0)
            return;
        if (stream_) {
            stream_->setSettings({.reductionDb = ports_[reductionPort] ? *ports_[reductionPort] : defaultReductionDb});
            stream_->process(input, output, frames);
        } else {
            passThrough(input, output, frames);
        }
    }

private:
    void reportLatency() noexcept {
        if (ports_[latencyPort] != nullptr)
            *ports_[latencyPort] = stream_ ? float(stream_->latency()) : 0;
    }

    /// At a rate that the engine does not take, unchanged audio serves better than none.
    static void passThrough(float* const* input, float* const* output, std::size_t frames) noexcept {
        std::array<float, Channels> frame{};
        for (std::size_t i = 0; i < frames; ++i) {
            for (std::size_t c = 0; c < Channels; ++c)
                frame[c] = input[c][i];
            for (std::size_t c = 0; c < Channels; ++c)
                output[c][i] = frame[c];
        }
    }

    std::optional<Stream> stream_;
    std::array<float*, firstAudioPort + 2 * Channels> ports_{};
};

constexpr LADSPA_PortDescriptor controlIn = LADSPA_PORT_CONTROL | LADSPA_PORT_INPUT;
constexpr LADSPA_PortDescriptor controlOut = LADSPA_PORT_CONTROL | LADSPA_PORT_OUTPUT;
constexpr LADSPA_PortDescriptor audioIn = LADSPA_PORT_AUDIO | LADSPA_PORT_INPUT;
constexpr LADSPA_PortDescriptor audioOut = LADSPA_PORT_AUDIO | LADSPA_PORT_OUTPUT;

constexpr std::array monoPorts{controlIn, controlOut, audioIn, audioOut};
constexpr std::array stereoPorts{controlIn, controlOut, audioIn, audioIn, audioOut, audioOut};
// Hosts know the latency port by this very name.
constexpr std::array monoNames{"Reduction (dB)", "latency", "Input", "Output"};
constexpr std::array stereoNames{"Reduction (dB)", "latency", "Input L", "Input R", "Output L", "Output R"};

static_assert(defaultReductionDb == maxReductionDb / 2);
constexpr std::array<LADSPA_PortRangeHint, stereoPorts.size()> hints{
    {{LADSPA_HINT_BOUNDED_BELOW | LADSPA_HINT_BOUNDED_ABOVE | LADSPA_HINT_DEFAULT_MIDDLE, 0, maxReductionDb},
     {LADSPA_HINT_DEFAULT_0, 0, 0}}};

template <std::size_t Channels>
constexpr LADSPA_Descriptor describe() noexcept {
    using Self = Instance<Channels>;
    constexpr bool mono = Channels == 1;
    return {
        .UniqueID = monoId + Channels - 1,
        .Label = mono ? "lull_mono" : "lull_stereo",
        .Properties = LADSPA_PROPERTY_HARD_RT_CAPABLE,
        .Name = mono ? "Lull speech denoiser (mono)" : "Lull speech denoiser (stereo)",
        .Maker = "Lull",
        .Copyright = "MIT; the weights are CC BY 4.0",
        .PortCount = mono ? monoPorts.size() : stereoPorts.size(),
        .PortDescriptors = mono ? monoPorts.data() : stereoPorts.data(),
        .PortNames = mono ? monoNames.data() : stereoNames.data(),
        .PortRangeHints = hints.data(),
        .ImplementationData = nullptr,
        .instantiate = [](const LADSPA_Descriptor*, unsigned long rate) -> LADSPA_Handle {
            try {
                return new Self(rate);
            } catch (const std::exception&) {
                return nullptr;
            }
        },
        .connect_port = [](LADSPA_Handle self, unsigned long port,
                           float* data) { static_cast<Self*>(self)->connect(port, data); },
        .activate = [](LADSPA_Handle self) { static_cast<Self*>(self)->activate(); },
        .run = [](LADSPA_Handle self, unsigned long frames) { static_cast<Self*>(self)->run(frames); },
        .run_adding = nullptr,
        .set_run_adding_gain = nullptr,
        .deactivate = nullptr,
        .cleanup = [](LADSPA_Handle self) { delete static_cast<Self*>(self); },
    };
}

constexpr std::array descriptors{describe<1>(), describe<2>()};

} // namespace
} // namespace lull

extern "C" __attribute__((visibility("default"))) const LADSPA_Descriptor* ladspa_descriptor(unsigned long index) {
    return index < lull::descriptors.size() ? &lull::descriptors[index] : nullptr;
}
