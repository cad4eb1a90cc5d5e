#include "commands.hpp"
#include "io/progress_bar.hpp"
#include "report.hpp"
#include "widegrid/io.hpp"

namespace widegrid::cli {

int convert_command(const CommonFlags& common, const ConvertFlags& flags) {
    ProgressBar bar("converting", common.quiet);
    ConvertOptions options{.progress = bar.callback()};
    if (flags.type) options.type = Type::parse(*flags.type);
    const ConvertReport report = convert_file(flags.input, flags.output, options);
    if (!report.note.empty()) print_note("widegrid: " + report.note);
    if (common.json) {
        Json json = array_json(report.array);
        json["output"] = flags.output;
        json["rounded"] = !report.note.empty();
        print_json(json);
    }
    return 0;
}

}  // namespace widegrid::cli
