#include "Models/BuiltInModels.h"

#include "Models/ModelLoader.h"

#include <algorithm>
#include <mutex>

namespace lull {

// Generated from Resources/Models by Tools/CMake/Embed.cmake.
namespace embedded {
std::string_view studioCard() noexcept;
std::string_view studioWeights() noexcept;
std::string_view liveCard() noexcept;
std::string_view liveWeights() noexcept;
std::string_view aid8Card() noexcept;
std::string_view aid8Graph() noexcept;
std::string_view aid8Weights() noexcept;
} // namespace embedded

namespace {

struct Shelf {
    std::mutex mutex;
    std::array<std::shared_ptr<const Model>, builtInModelNames.size()> models;
};

Shelf& shelf() {
    static Shelf only;
    return only;
}

std::shared_ptr<const Model> loadEmbedded(std::size_t index) {
    using namespace embedded;
    const std::array<std::array<std::string_view, 3>, builtInModelNames.size()> files{
        {{studioCard(), {}, studioWeights()},
         {liveCard(), {}, liveWeights()},
         {aid8Card(), aid8Graph(), aid8Weights()}}};
    const auto [card, graph, weights] = files.at(index);
    return loadModel({"the built-in card", card}, {"the built-in graph", graph}, {"the built-in weights", weights});
}

} // namespace

std::shared_ptr<const Model> builtInModel(std::string_view name) {
    const auto index = std::size_t(std::ranges::find(builtInModelNames, name) - builtInModelNames.begin());
    if (index == builtInModelNames.size()) {
        std::string names;
        for (const std::string_view known : builtInModelNames)
            names.append(names.empty() ? "" : ", ").append(known);
        throw ModelError(std::string(name) + ": is neither a file nor a built-in model (" + names + ")");
    }
    const std::lock_guard lock(shelf().mutex);
    std::shared_ptr<const Model>& model = shelf().models.at(index);
    if (!model)
        model = loadEmbedded(index);
    return model;
}

bool isBuiltIn(const Model& model) {
    const std::lock_guard lock(shelf().mutex);
    return std::ranges::any_of(shelf().models, [&](const auto& loaded) { return loaded.get() == &model; });
}

} // namespace lull
