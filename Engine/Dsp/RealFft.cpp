#include "Engine/Dsp/RealFft.h"

#include <unsupported/Eigen/FFT>

namespace lull {

struct RealFft::Plan : Eigen::FFT<float> {};

int RealFft::quickSize(int atLeast) noexcept {
    for (int size = (std::max(atLeast, 1) + 3) / 4 * 4;; size += 4) {
        int rest = size;
        for (const int factor : {2, 3, 5})
            while (rest % factor == 0)
                rest /= factor;
        if (rest == 1)
            return size;
    }
}

RealFft::RealFft(int size) : plan_(std::make_unique<Plan>()), size_(size) {
    plan_->SetFlag(Plan::HalfSpectrum);
    plan_->SetFlag(Plan::Unscaled);
    // Eigen plans each direction on its first use.
    std::vector<float> samples(size);
    std::vector<std::complex<float>> bins(size / 2 + 1);
    forward(samples.data(), bins.data());
    inverse(bins.data(), samples.data());
}

RealFft::RealFft(RealFft&&) noexcept = default;
RealFft& RealFft::operator=(RealFft&&) noexcept = default;
RealFft::~RealFft() = default;

void RealFft::forward(const float* samples, std::complex<float>* bins) noexcept {
    plan_->fwd(bins, samples, size_);
}

void RealFft::inverse(const std::complex<float>* bins, float* samples) noexcept {
    plan_->inv(samples, bins, size_);
}

} // namespace lull
