#pragma once

#include "Engine/Model.h"
#include "Models/ModelError.h"

#include <filesystem>
#include <memory>

namespace lull {

/// Loads a card and the two files that it names. Throws ModelError.
std::shared_ptr<const Model> loadModel(const std::filesystem::path& card);

/// The model compiled into this binary. All callers share one copy. Thread-safe, but not for the audio thread.
std::shared_ptr<const Model> builtInModel();

/// A file's contents, with the name to use in messages.
struct NamedBytes {
    std::string name;
    std::string_view bytes;
};

/// Loads a model from memory. Throws ModelError.
std::shared_ptr<const Model> loadModel(const NamedBytes& card, const NamedBytes& graph, const NamedBytes& weights);

} // namespace lull
