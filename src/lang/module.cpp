#include "lang/module.hpp"

#include <fmt/format.h>

#include <array>

#include "lang/bounds.hpp"
#include "lang/lowering.hpp"
#include "lang/parameters.hpp"
#include "lang/parser.hpp"
#include "lang/resolve.hpp"

namespace widegrid::lang {

struct Module::Parsed {
    Source source;
    File file;
    std::vector<TypedConstant> globals;
    Types types;
    Interface interface;

    void read() {
        file = Parser(source.text).file();
        resolve(file);
        globals.resize(file.globals.size());
        Compilation compilation(file, globals, {});
        compilation.native = {.int64 = true, .float64 = true};
        for (const uint32_t index : file.order)
            globals[index] = Lowering(compilation).global(file.globals[index]);
        interface = read_interface(compilation);
        types = std::move(compilation.types);
    }

    Program lower(const Specialisation& request, Compilation& compilation) const {
        std::vector<Entry> entries;
        for (const Interface::Kernel& kernel : interface.kernels) {
            std::vector<Slot> arguments =
                bind_constants(kernel, interface.parameters, request.constants, compilation.types);
            entries.push_back(Lowering(compilation).kernel(*kernel.function, std::move(arguments)));
        }
        return link(compilation, entries);
    }
};

Module::Module(std::string_view source, std::string file) {
    const auto parsed = std::make_shared<Parsed>();
    parsed->source.file = std::move(file);
    try {
        if (source.size() > max_source_bytes) {
            throw Mistake(std::nullopt, fmt::format("a kernel file has at most {} bytes, not {}",
                                                    max_source_bytes, source.size()));
        }
        parsed->source.text = source;
        parsed->read();
    } catch (const Mistake& mistake) {
        throw parsed->source.explain(mistake);
    }
    parsed_ = parsed;
}

const std::vector<Parameter>& Module::parameters() const {
    return parsed_->interface.parameters;
}

Program Module::specialise(const Specialisation& request) const {
    // With no rank given, coordinates take each of these in turn. The attempt that got furthest names the
    // mistake.
    constexpr std::array<uint32_t, 4> ranks{2, 1, 3, 4};
    std::optional<Mistake> best;
    uint64_t best_work = 0;
    Features native;
    for (size_t attempt = 0;;) {
        Compilation compilation(parsed_->file, parsed_->globals, parsed_->types);
        compilation.available = request.features;
        compilation.available.int64 = request.features.int64 || request.features.float64;
        compilation.native = native;
        compilation.rank = request.rank;
        compilation.assumed_rank = ranks.at(attempt);
        try {
            return parsed_->lower(request, compilation);
        } catch (const NeedsNative& need) {
            (need.base == Base::f64 ? native.float64 : native.int64) = true;
        } catch (const Mistake& mistake) {
            if (!best || compilation.work > best_work) {
                best = mistake;
                best_work = compilation.work;
            }
            if (!compilation.rank_was_assumed || compilation.work > max_work || ++attempt == ranks.size()) {
                throw parsed_->source.explain(*best);
            }
        }
    }
}

Diagnostic Module::diagnose(std::optional<Span> where, std::string message, std::string help) const {
    return parsed_->source.diagnose(where, std::move(message), std::move(help));
}

}  // namespace widegrid::lang
