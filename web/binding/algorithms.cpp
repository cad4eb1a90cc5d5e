// Reductions, scans, histograms and sorting.
#include <array>
#include <bit>

#include "commands.hpp"
#include "job.hpp"
#include "layout/cast.hpp"
#include "transfer.hpp"
#include "widegrid/histogram.hpp"
#include "widegrid/reduce.hpp"
#include "widegrid/scan.hpp"
#include "widegrid/sort.hpp"

namespace widegrid::web {
namespace {

// The one cell of an array, as `read` would give it: a unorm8 is its byte.
Value number_in(const Array& array) {
    const Scalar type = array.type().scalar();
    std::array<std::byte, 8> cell{};
    array.read_bytes(array.box(), std::span(cell).first(size_of(type)));
    if (type == Scalar::i64) return std::bit_cast<int64_t>(cell);
    if (type == Scalar::u64 || type == Scalar::unorm8) return std::bit_cast<uint64_t>(cell);
    return read_as<double>(type, cell.data());
}

template <class How>
val reduced(const Js& call, const How& how, Job& job) {
    const Array& array = array_of(call["array"]);
    const Js axis = job["axis"];
    const Progress progress = job.start();
    if (axis.given()) return hand_over(reduce_axes(array, how, axis.as<std::vector<int64_t>>(), progress));
    return Out(number_in(reduce(array, how, {.progress = progress}))).raw();
}

val reduce_built_in(const Js& call) {
    const auto reduction = call["how"].as<Reduction>();
    Job job(call);
    return reduced(call, reduction, job);
}

val reduce_by_operator(const Js& call) {
    const Js given = call["operator"];
    Operator combine;
    if (given.raw().isString()) {
        given.into(combine.source);
    } else {
        if (!given["source"].given()) given.refuse("WGSL in a string, such as 'a ^ b', or {source, name}");
        Options fields(given);
        fields["source"].into(combine.source);
        fields["name"].into(combine.name);
        fields.done();
    }
    Job job(call);
    return reduced(call, combine, job);
}

val cumsum(const Js& call) {
    ScanOptions chosen;
    Job job(call);
    job["axis"].into(chosen.axis);
    job["exclusive"].into(chosen.exclusive);
    chosen.progress = job.start();
    return hand_over(scan(array_of(call["array"]), chosen));
}

val select_cells(const Js& call) {
    const Array& array = array_of(call["array"]);
    return hand_over(select(array, array_of(call["mask"]), Job(call).start()));
}

Histogram count_cells(const Js& call) {
    const Array& array = array_of(call["array"]);
    HistogramOptions chosen;
    Job job(call);
    const Js bins = job["bins"];
    const Js range = job["range"];
    chosen.progress = job.start();
    if (bins.is_list()) {
        if (range.given()) throw InputError("a histogram takes edges or a range, not both");
        return histogram(array, bins.as<std::vector<double>>(), chosen.progress);
    }
    bins.into(chosen.bins);
    if (range.given()) {
        const auto ends = range.as<std::vector<double>>();
        if (ends.size() != 2) throw InputError("'range' must be two numbers: the first and the last edge");
        chosen.range = {ends[0], ends[1]};
    }
    return histogram(array, chosen);
}

val histogram_of(const Js& call) {
    const Histogram result = count_cells(call);
    const val allocator = call["allocator"].raw();
    const val counts = allocator(result.edges.size() - 1);
    const val edges = allocator(result.edges.size());
    if (counts.isUndefined() || edges.isUndefined())
        throw OutOfMemory("out of memory: the histogram's bins do not fit a typed array");
    Transfer(result.counts, result.counts.box(), Scalar::f64, {}).download(counts);
    val::global("Uint8Array")
        .new_(edges["buffer"])
        .call<void>("set", heap_view(std::as_bytes(std::span(result.edges))));
    return object({{"counts", counts}, {"edges", edges}});
}

SortOptions sort_options(const Js& call) {
    SortOptions chosen;
    Job job(call);
    if (const Js axis = job["axis"]; !axis.raw().isUndefined())
        chosen.axis = axis.as<std::optional<int64_t>>();
    chosen.progress = job.start();
    return chosen;
}

template <Array (*Sort)(const Array&, const SortOptions&)>
val sorted(const Js& call) {
    return hand_over(Sort(array_of(call["array"]), sort_options(call)));
}

val sorted_pairs(const Js& call) {
    const SortedPairs pairs =
        sort_pairs(array_of(call["keys"]), array_of(call["values"]), sort_options(call));
    return object({{"keys", hand_over(pairs.keys)}, {"values", hand_over(pairs.values)}});
}

constexpr auto commands = std::to_array<Command>({
    {"reduce", reduce_built_in},
    {"reduceBy", reduce_by_operator},
    {"cumsum", cumsum},
    {"select", select_cells},
    {"histogram", histogram_of},
    {"sort", sorted<sort>},
    {"argsort", sorted<argsort>},
    {"sortPairs", sorted_pairs},
});

}  // namespace

Commands algorithm_commands() {
    return commands;
}

}  // namespace widegrid::web
