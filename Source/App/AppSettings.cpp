#include "Source/App/AppSettings.h"

#include "Base/StoredFields.h"

namespace lull::app {
namespace {

constexpr std::string_view format = "lull-app";
constexpr int version = 1;
constexpr int highestChannel = 1023;

} // namespace

std::string writeSettings(const AppSettings& settings) {
    const auto& device = settings.device;
    return stored::print({{"format", format},
                          {"version", version},
                          {"device",
                           {{"system", device.system},
                            {"input", device.input},
                            {"output", device.output},
                            {"first_channel", device.firstChannel},
                            {"stereo", device.stereo}}},
                          {"controls", plugin::toJson(settings.controls)},
                          {"folder", settings.folder}}) +
           "\n";
}

AppSettings readSettings(std::string_view text) {
    const auto document = stored::parse(text, format);
    const auto& device = stored::child(document, "device");
    return {.device = {.system = stored::text(device, "system"),
                       .input = stored::text(device, "input"),
                       .output = stored::text(device, "output"),
                       .firstChannel = stored::number(device, "first_channel", 0, 0, highestChannel),
                       .stereo = stored::flag(device, "stereo", false)},
            .controls = plugin::fromJson(stored::child(document, "controls")),
            .folder = stored::text(document, "folder")};
}

} // namespace lull::app
