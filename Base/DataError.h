#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace lull {

/// Stored data that cannot be used. The message is one line that names the place and the cause.
class DataError : public std::runtime_error {
public:
    /// Control characters, which could come from names in a file, are replaced.
    explicit DataError(const std::string& message);
};

/// A name from a file, in quotes and cut to a readable length.
std::string inQuotes(std::string_view name);

/// Runs `action`, and puts `place` in front of the message of any DataError.
template <typename Action>
auto within(std::string_view place, Action action) {
    try {
        return action();
    } catch (const DataError& error) {
        throw DataError(std::string(place) + ": " + error.what());
    }
}

} // namespace lull
