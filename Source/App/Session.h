#pragma once

#include "Models/BuiltInModels.h"
#include "Source/App/Devices.h"

namespace lull::app {

/// The audio side of the app, which both pages share. The devices come last, so that audio stops first.
struct Session {
    explicit Session(const AppSettings& settings) : folder(settings.folder), devices(route, settings.device) {
        processor.setState(settings.controls);
    }

    [[nodiscard]] AppSettings settings() const { return {devices.choice(), processor.state(), folder}; }

    std::string folder;
    plugin::Processor processor;
    Player player{builtInModel()};
    AudioRoute route{processor, player};
    Devices devices;
};

} // namespace lull::app
