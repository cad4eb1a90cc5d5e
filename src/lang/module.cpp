#include "lang/module.hpp"

#include "lang/bounds.hpp"
#include "lang/lowering.hpp"
#include "lang/parameters.hpp"
#include "lang/parser.hpp"
#include "lang/resolve.hpp"
#include "lang/suspects.hpp"

namespace widegrid::lang {

struct Module::Parsed {
    Source source;
    File file;
    std::vector<TypedConstant> globals;
    Types types;
    Interface interface;
    std::vector<Diagnostic> warnings;

    void read() {
        file = Parser(source.text, Dialect::kernel).file();
        resolve(file);
        globals.resize(file.globals.size());
        Compilation compilation(file, globals, {});
        compilation.native = {.int64 = true, .float64 = true};
        for (const uint32_t index : file.order)
            globals[index] = Lowering(compilation).global(file.globals[index]);
        interface = read_interface(compilation);
        types = std::move(compilation.types);
        for (const Mistake& suspect : find_suspects(file)) {
            warnings.push_back(source.diagnose(suspect.where, suspect.message, suspect.help));
            warnings.back().severity = Severity::warning;
        }
    }

    Program lower(const Specialisation& request, Compilation& compilation) const {
        const std::vector<Parameter>& parameters = interface.parameters;
        for (uint32_t i = 0; i < parameters.size(); ++i) {
            if (!parameters[i].table && !parameters[i].accum) continue;
            if (const auto given = request.ranks.find(parameters[i].name); given != request.ranks.end()) {
                compilation.own_ranks[i] = given->second;
            } else if (!parameters[i].cellwise) {
                compilation.own_ranks[i] = std::nullopt;
            }
        }
        std::vector<Entry> entries;
        for (const Interface::Kernel& kernel : interface.kernels) {
            std::vector<Slot> arguments =
                bind_constants(kernel, parameters, request.constants, compilation.types);
            entries.push_back(Lowering(compilation).kernel(*kernel.function, std::move(arguments)));
        }
        Program program = link(compilation, entries);
        for (uint32_t i = 0; i < parameters.size(); ++i) {
            const bool lookup = parameters[i].table || parameters[i].accum;
            program.ranks.push_back(lookup ? compilation.rank_of(i).value_or(1) : 0);
        }
        return program;
    }
};

Module::Module(std::string_view source, std::string file) {
    const auto parsed = std::make_shared<Parsed>();
    parsed->source.file = std::move(file);
    try {
        check_source_size(source);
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

const std::vector<Diagnostic>& Module::warnings() const {
    return parsed_->warnings;
}

Program Module::specialise(const Specialisation& request) const {
    // Ranks that are neither given nor evident take each value in turn. The attempt that got furthest names
    // the mistake.
    constexpr uint32_t most_attempts = 256;
    std::vector<uint32_t> guesses;
    uint64_t all_work = 0;
    std::optional<Mistake> best;
    uint64_t best_work = 0;
    Features native;
    for (uint32_t attempts = 0;;) {
        Compilation compilation(parsed_->file, parsed_->globals, parsed_->types);
        compilation.available = request.features;
        compilation.available.int64 = request.features.int64 || request.features.float64;
        compilation.native = native;
        compilation.rank = request.rank;
        compilation.reads_may_miss = request.reads_may_miss;
        compilation.guesses = guesses;
        try {
            return parsed_->lower(request, compilation);
        } catch (const NeedsNative& need) {
            (need.base == Base::f64 ? native.float64 : native.int64) = true;
        } catch (const Mistake& mistake) {
            if (!best || compilation.work > best_work) {
                best = mistake;
                best_work = compilation.work;
            }
            all_work += compilation.work;
            guesses = compilation.guesses;
            guesses.resize(compilation.guesses_made);
            while (!guesses.empty() && ++guesses.back() == max_table_rank) guesses.pop_back();
            if (guesses.empty() || all_work > max_work || ++attempts == most_attempts)
                throw parsed_->source.explain(*best);
        }
    }
}

Diagnostic Module::diagnose(std::optional<Span> where, std::string message, std::string help) const {
    return parsed_->source.diagnose(where, std::move(message), std::move(help));
}

}  // namespace widegrid::lang
