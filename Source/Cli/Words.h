#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lull::cli {

/// Steps through the words after a subcommand. An option's value follows it, after "=" or as the next word.
class Words {
public:
    /// `command` is for messages, as in "lull mic".
    Words(std::string command, std::vector<std::string> words);

    [[nodiscard]] bool askForHelp() const;

    /// Moves to the first word, or the next. False at the end.
    bool next() noexcept { return taken_++ < words_.size(); }
    [[nodiscard]] const std::string& word() const { return words_.at(taken_ - 1); }
    [[nodiscard]] bool isFlag(std::string_view name) const { return word() == name; }
    [[nodiscard]] bool isOption(std::string_view name) const { return word().substr(0, word().find('=')) == name; }
    /// Takes the option's value. Throws a UsageError if there is none.
    std::string value();

    /// Throws a UsageError that points to the command's help.
    [[noreturn]] void refuse(const std::string& problem) const;

private:
    std::string command_;
    std::vector<std::string> words_;
    std::size_t taken_ = 0;
};

} // namespace lull::cli
