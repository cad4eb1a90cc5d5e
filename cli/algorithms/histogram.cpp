#include "widegrid/histogram.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cells.hpp"
#include "invocation.hpp"
#include "layout/cast.hpp"

namespace widegrid::cli {
namespace {

HistogramOptions equal_bins(const Invocation& call) {
    HistogramOptions options{.bins = call.count("--bins")};
    if (options.bins < 1 || options.bins > max_bins)
        throw InputError(fmt::format("--bins takes 1 to {}, not {}", max_bins, options.bins));
    if (call.has("--range")) {
        const std::vector<double> range = call.numbers("--range");
        if (range.size() != 2 || range[0] > range[1])
            throw InputError("--range takes two numbers, the lower first, as in --range 0,1");
        options.range = {range[0], range[1]};
    }
    return options;
}

std::vector<double> given_edges(Invocation& call) {
    if (call.has("--edges")) return call.numbers("--edges");
    const Shape shape = inspect(call.text("--edges-from")).shape;
    if (shape.size() != 1 || shape[0] > max_bins + 1) {
        throw InputError(fmt::format("--edges-from takes one axis of at most {} edges, not {}", max_bins + 1,
                                     format_shape(shape)));
    }
    return call.load("--edges-from", Scalar::f64).read<double>();
}

Histogram count(Invocation& call) {
    const bool listed = call.has("--edges");
    const bool in_file = call.has("--edges-from");
    const bool equal = call.has("--bins") || call.has("--range");
    if ((listed && in_file) || (equal && (listed || in_file)))
        throw InputError("give the bins in one way: by --bins and --range, by --edges, or by --edges-from");
    HistogramOptions options = equal_bins(call);
    const std::vector<double> edges = listed || in_file ? given_edges(call) : std::vector<double>{};
    if (listed || in_file) options.bins = std::max<uint64_t>(edges.size(), 2) - 1;
    call.expect({{options.bins}, Scalar::i64});
    call.expect({{options.bins + 1}, Scalar::f32}, "--save-edges");

    const Array input = call.input();
    options.progress = call.progress("counting");
    return listed || in_file ? histogram(input, edges, options.progress) : histogram(input, options);
}

Array edges_of(const Histogram& result) {
    const size_t count = result.edges.size();
    const size_t size = size_of(result.edge_type);
    std::vector<std::byte> cells(count * size);
    cast_scalars({Scalar::f64, std::as_bytes(std::span(result.edges)).data(), sizeof(double)},
                 {result.edge_type, cells.data(), size}, count);
    Array edges(result.counts.device(), {count}, result.edge_type);
    edges.write_bytes(edges.box(), cells);
    return edges;
}

void print_bins(const Histogram& result) {
    const std::vector<std::string> edges = cell_texts(edges_of(result));
    const std::vector<std::string> counts = cell_texts(result.counts);
    const auto width = [](const auto& texts) {
        return std::ranges::max(texts, {}, &std::string::size).size();
    };
    const size_t edge_width = width(edges);
    const size_t count_width = width(counts);
    for (size_t i = 0; i < counts.size(); ++i)
        fmt::print("{0:<{3}}  {1:<{3}}  {2:>{4}}\n", edges[i], edges[i + 1], counts[i], edge_width,
                   count_width);
}

void run_histogram(Invocation& call) {
    const Histogram result = count(call);
    if (call.has("--save-edges")) call.save("--save-edges", edges_of(result));
    if (!call.has("--output") && !call.json()) {
        print_bins(result);
        return;
    }
    call.result(result.counts);
    if (call.json() && result.counts.size() <= most_printed) call.report_cells("edges", edges_of(result));
}

}  // namespace

std::vector<Command> histogram_commands() {
    return {{
        .name = "histogram",
        .summary = "Count the cells in bins, as numpy.histogram does",
        .examples = {"histogram dem.tif --bins 20",
                     "histogram scan.npy --bins 256 --range 0,256 -o counts.npy",
                     "histogram speed.npy --edges 0,1,10,100,inf --json"},
        .notes =
            "Each printed line has a bin's lower edge, upper edge and count. Only the last bin includes its\n"
            "upper edge. NaN and the cells outside the edges are not counted.",
        .options = {input_file(), output_file("Save the counts; without this, the bins are printed"),
                    option("--bins", "N", "The number of equal bins", "10"),
                    option("--range", "LOW,HIGH", "Their first and last edge (the least and greatest cell)"),
                    option("--edges", "A,B,...", "Bins between these edges instead"),
                    option("--edges-from", "FILE", "Bins between the edges in a file instead"),
                    extra_output("--save-edges", "Save the edges"), type_option()},
        .run = run_histogram,
    }};
}

}  // namespace widegrid::cli
