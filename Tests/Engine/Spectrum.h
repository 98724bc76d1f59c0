#pragma once

#include "Tests/Support/Signals.h"

#include <cmath>
#include <complex>
#include <numbers>

namespace lull::test {

/// The level around one frequency, through a resonator applied twice. It is for comparing two signals.
inline double bandLevelDb(View signal, int rate, double hertz, double widthHertz) {
    const std::complex pole =
        std::polar(std::exp(-std::numbers::pi * widthHertz / rate), 2 * std::numbers::pi * hertz / rate);
    std::complex<double> first;
    std::complex<double> second;
    double energy = 1e-30;
    for (const float sample : signal) {
        first = first * pole + double(sample);
        second = second * pole + first;
        energy += std::norm(second);
    }
    return 10 * std::log10(energy);
}

} // namespace lull::test
