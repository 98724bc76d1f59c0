#pragma once
#include <string>
namespace lull {
// Placeholder: these three members stay as they are.
class Model {
public:
    [[nodiscard]] const std::string& name() const noexcept;
    /// 16 hex digits that identify the card's settings, the graph and the weights.
    [[nodiscard]] const std::string& hash() const noexcept;
    [[nodiscard]] bool supportsEconomy() const noexcept;
};
}
