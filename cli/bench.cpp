#include "bench/bench.hpp"

#include "commands.hpp"
#include "options.hpp"
#include "widegrid/error.hpp"

namespace widegrid::cli {

int bench_command(const CommonFlags& common, const BenchFlags& flags) {
    BenchOptions options{.groups = flags.groups,
                         .json = common.json,
                         .quiet = common.quiet,
                         .small = flags.small,
                         .tune = flags.tune,
                         .repeats = parse_as<uint32_t>(flags.repeats, "--repeats")};
    if (options.repeats == 0) throw InputError("--repeats must be at least 1");
    if (flags.schedule) options.schedule = Schedule::parse(*flags.schedule);
    return run_bench(device_options(common), options);
}

}  // namespace widegrid::cli
