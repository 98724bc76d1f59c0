#include "Models/Espresso/ModelLoader.h"

namespace lull {

// Generated from Resources/Models/aid-8 by Tools/CMake/Embed.cmake.
namespace embedded {
std::string_view card() noexcept;
std::string_view graph() noexcept;
std::string_view weights() noexcept;
} // namespace embedded

std::shared_ptr<const Model> builtInModel() {
    static const std::shared_ptr<const Model> model =
        loadModel({"the built-in card", embedded::card()}, {"the built-in graph", embedded::graph()},
                  {"the built-in weights", embedded::weights()});
    return model;
}

} // namespace lull
