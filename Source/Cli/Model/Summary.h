#pragma once

#include "Source/Cli/Model/Facts.h"

namespace lull::cli {

std::string summarise(const Facts& facts);
std::string summariseAsJson(const Facts& facts);

/// As in "1,784,578".
std::string withCommas(graph::Size number);

} // namespace lull::cli
