// What Process does alike on every system.

#include "Base/Platform/Platform.h"

#include <array>
#include <thread>

namespace lull {

/// They are kept in memory, since a file would lose them just when they say that the disk is full.
void Process::collectErrors(File pipe) {
    std::packaged_task<std::string()> collect([errors = std::move(pipe)]() mutable {
        constexpr std::size_t keptBytes = 1 << 20;
        std::string text;
        std::array<char, 4096> block{};
        while (const std::size_t count = errors.readSome(block.data(), block.size()))
            if (text.append(block.data(), count).size() > 3 * keptBytes)
                text.erase(keptBytes, keptBytes);
        return text;
    });
    errors_ = collect.get_future();
    // A child of the child may hold the pipe open for any time.
    std::thread(std::move(collect)).detach();
}

} // namespace lull
