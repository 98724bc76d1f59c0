#include "Source/Cli/Model/Command.h"

#include "Base/Text.h"
#include "Source/Cli/Model/Dot.h"
#include "Source/Cli/Model/Run.h"
#include "Source/Cli/Model/Summary.h"
#include "Source/Cli/Words.h"

namespace lull::cli {
namespace {

constexpr const char* help = R"(Looks into a network file, or runs it once. FILE is an Espresso graph, MIL text,
ONNX as JSON, an offset manifest, a model card or an .mlmodelc folder.

Usage:
  lull model inspect FILE [--shape NAME=DIMS]... [--json | --dot]
  lull model run FILE --input NAME=X.npy... --out-dir DIR

Options of inspect, which needs no weights:
  --shape NAME=DIMS        An input's size, as in image=1,3,256,256
  --json                   Print JSON, with every layer's shape
  --dot                    Draw the graph, for Graphviz

Options of run, which writes each output as NAME.npy:
  --input NAME=X.npy       An input; give this once for each
  --out-dir DIR            Where the outputs go
  --weights FILE           The weights (the file beside the graph)
  --random-weights SEED    Make weights up; this shows only shapes and cost
  --overwrite              Replace outputs that exist
)";

std::filesystem::path pathValue(Words& words) {
    const std::string option = words.word();
    const std::string text = words.value();
    if (text.empty())
        words.refuse(option + " needs a value");
    return pathFromUtf8(text);
}

bool takeInspectOption(Words& words, ModelRequest& request) {
    if (words.isOption("--shape")) {
        request.inputs.push_back(words.value());
        return true;
    }
    if (!words.isFlag("--json") && !words.isFlag("--dot"))
        return false;
    if (request.style != ModelRequest::Style::text)
        words.refuse("give one of --json and --dot");
    request.style = words.isFlag("--json") ? ModelRequest::Style::json : ModelRequest::Style::dot;
    return true;
}

bool takeRunOption(Words& words, ModelRequest& request) {
    if (words.isOption("--input")) {
        request.inputs.push_back(words.value());
    } else if (words.isOption("--out-dir")) {
        request.outDir = pathValue(words);
    } else if (words.isOption("--weights")) {
        request.weights = pathValue(words);
    } else if (words.isOption("--random-weights")) {
        request.seed = parseInteger<std::uint64_t>(words.value());
        if (!request.seed)
            words.refuse("--random-weights takes a whole number from 0");
    } else if (words.isFlag("--overwrite")) {
        request.overwrite = true;
    } else {
        return false;
    }
    return true;
}

ModelRequest parseRequest(Words& words, bool runs) {
    const std::string command = "'lull model " + words.word() + "'";
    ModelRequest request;
    for (bool optionsEnded = false; words.next();) {
        if (optionsEnded || !words.word().starts_with('-')) {
            if (!request.file.empty())
                words.refuse(command + " takes one file");
            request.file = pathFromUtf8(words.word());
        } else if (words.isFlag("--")) {
            optionsEnded = true;
        } else if (!(runs ? takeRunOption : takeInspectOption)(words, request)) {
            words.refuse(command + " has no option " + words.word());
        }
    }
    if (request.file.empty())
        words.refuse(command + " needs a file");
    if (runs && request.outDir.empty())
        words.refuse(command + " needs --out-dir DIR");
    if (request.seed && !request.weights.empty())
        words.refuse("give one of --weights and --random-weights");
    return request;
}

} // namespace

std::string runModel(const std::vector<std::string>& words) {
    Words options("lull model", words);
    if (options.askForHelp())
        return help;
    if (!options.next() || (!options.isFlag("inspect") && !options.isFlag("run")))
        options.refuse("'lull model' takes inspect or run");
    const bool runs = options.isFlag("run");
    const ModelRequest request = parseRequest(options, runs);
    const graph::NetworkFile file(request.file, request.weights);
    if (runs)
        return runNetwork(file, request);

    const Facts facts = gatherFacts(file, request.inputs);
    if (request.style == ModelRequest::Style::dot)
        return drawDot(facts);
    return request.style == ModelRequest::Style::json ? summariseAsJson(facts) : summarise(facts);
}

} // namespace lull::cli
