#include "Source/AudioFiles/Ffmpeg/Command.h"

#include "Base/FileError.h"
#include "Base/Text.h"

namespace lull {

namespace fs = std::filesystem;

namespace {

/// The first line, without the "[mov @ 0x55d0]" or the URL in front.
std::string firstComplaint(std::string_view errors) {
    std::string_view line = trimmed(split(errors, '\n').front());
    while (line.starts_with('[') && line.find("] ") != std::string_view::npos)
        line.remove_prefix(line.find("] ") + 2);
    if (line.starts_with("file:") && line.rfind(": ") != std::string_view::npos)
        line.remove_prefix(line.rfind(": ") + 2);
    return std::string(line.substr(0, 200));
}

} // namespace

Command::Command(const char* program, fs::path subject)
    : subject_(std::move(subject)), arguments_{program, "-hide_banner", "-loglevel", "error"} {
    if (arguments_.front() == "ffmpeg")
        add({"-nostdin", "-y"});
}

Command& Command::add(std::initializer_list<std::string> arguments) {
    arguments_.insert(arguments_.end(), arguments);
    return *this;
}

Command& Command::addRecording(const fs::path& file) {
    return add({"-protocol_whitelist", "file", "-format_whitelist",
                "mov,matroska,ogg,flac,wav,w64,aiff,caf,mp3,aac,amr,au,nistsphere", "-i", urlOf(file)});
}

Command& Command::addInput(const char* format, const fs::path& file) {
    return add({"-f", format, "-i", urlOf(file)});
}

Command& Command::addOutput(const char* format, const fs::path& file) {
    return add({"-f", format, urlOf(file)});
}

std::string Command::urlOf(const fs::path& file) {
    return "file:" + utf8(fs::absolute(file));
}

File& Command::start() {
    try {
        process_ = std::make_unique<Process>(arguments_);
    } catch (const std::system_error& error) {
        const bool missing = error.code() == std::errc::no_such_file_or_directory;
        throw FileError(subject_, "needs " + arguments_.front() + ", which " +
                                      (missing ? "is not installed" : "cannot start (" + error.code().message() + ")") +
                                      "; install ffmpeg with 'sudo apt install ffmpeg', 'brew install ffmpeg' or "
                                      "'winget install ffmpeg'");
    }
    return process_->output();
}

std::string Command::finish(std::string_view failure, std::string_view advice) {
    const bool succeeded = process_->wait();
    if (interrupted())
        throw Cancelled(subject_);
    const std::string& errors = process_->errors();
    for (const auto cause : {std::errc::no_space_on_device, std::errc::file_too_large})
        if (const auto code = std::make_error_code(cause); errors.find(code.message()) != std::string::npos)
            throw FileError(subject_, "written", code);
    // Some versions report success after failing to write the end of a file.
    const bool unfinished =
        errors.find("Error writing trailer") != std::string::npos || errors.find("Error closing") != std::string::npos;
    std::string complaint = firstComplaint(errors);
    if (!succeeded || unfinished)
        throw FileError(subject_, std::string(failure) + " (" + (complaint.empty() ? "it was stopped" : complaint) +
                                      "); " + std::string(advice));
    return complaint;
}

void Command::run(const std::function<void(std::string_view)>& consume, std::string_view failure,
                  std::string_view advice) {
    File& output = start();
    std::string block(65536, '\0');
    while (const std::size_t count = output.readSome(block.data(), block.size()))
        consume({block.data(), count});
    finish(failure, advice);
}

std::string Command::read() {
    std::string output;
    run([&](std::string_view more) { output += more; }, ffmpegCannotRead, ffmpegReadingAdvice);
    return output;
}

} // namespace lull
