#pragma once

#include "Source/Cli/Arguments.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace lull::cli {

/// A command such as `lull mic`, which takes one of its subcommands.
class Subcommands : public CLI::App {
public:
    Subcommands(const std::string& name, const std::string& summary) : App(summary, name) {
        allow_windows_style_options(false)->require_subcommand(1)->option_defaults()->take_last();
    }

    /// Returns the help if that was asked for. Throws UsageError.
    std::optional<std::string> read(const std::vector<std::string>& words) {
        try {
            parse(std::vector(words.rbegin(), words.rend()));
            return std::nullopt;
        } catch (const CLI::CallForHelp&) {
            return help("", CLI::AppFormatMode::All);
        } catch (const CLI::ParseError& error) {
            throw UsageError(std::string(error.what()) + "; see '" + get_name() + " --help'");
        }
    }
};

} // namespace lull::cli
