#include "Base/FileError.h"
#include "Base/Platform/Platform.h"
#include "Base/Text.h"
#include "Tests/Support/Folder.h"

#include <catch2/catch.hpp>

using namespace lull;
using test::Folder;
namespace fs = std::filesystem;

TEST_CASE("Any bytes become one line of UTF-8 that a terminal only shows") {
    CHECK(printable("é 日本 🎙") == "é 日本 🎙");
    CHECK(printable("a\n\x1B[2J\xC2\x9B\xE9") == "a\\x0a\\x1b[2J\\xc2\\x9b\\xe9");
    std::mt19937 random(2);
    for (int round = 0; round < 500; ++round) {
        std::string bytes(random() % 12, '\0');
        for (char& byte : bytes)
            byte = static_cast<char>(random());
        const std::string shown = printable(bytes);
        REQUIRE(isUtf8(shown));
        REQUIRE(printable(shown) == shown);
        REQUIRE(shown.find_first_of("\n\r\x1B") == std::string::npos);
    }
}

TEST_CASE("A temporary file vanishes unless it is published, and replaces only when told to") {
    const auto naming = GENERATE(TemporaryFile::Naming::noneIfPossible, TemporaryFile::Naming::hidden);
    const Folder folder;
    const fs::path target = folder.path / "target";
    const auto publish = [&](std::string_view content, bool replace) {
        TemporaryFile temporary(target, naming);
        temporary.file().write(content);
        temporary.publish(replace);
    };
    TemporaryFile(target, naming).file().write("unfinished");
    CHECK(folder.entries() == 0);
    publish("1", false);
    CHECK_THROWS_AS(publish("22", false), OutputExists);
    CHECK(fs::file_size(target) == 1);
    publish("333", true);
    CHECK(fs::file_size(target) == 3);
    CHECK(folder.entries() == 1);
}
