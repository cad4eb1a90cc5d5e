#include "widegrid/distance.hpp"

#include <fmt/format.h>

#include <cmath>

#include "invocation.hpp"
#include "picture_mask.hpp"

namespace widegrid::cli {
namespace {

// Reads the options and checks them, and the outputs, against the file's header.
DistanceOptions checked_options(const Invocation& call) {
    DistanceOptions options{
        .type = call.choice<Scalar>("--output-type", {{"f64", Scalar::f64}, {"f32", Scalar::f32}})};
    if (call.has("--sampling")) options.sampling = call.numbers("--sampling");
    const Shape shape = mask_shape(call.text("input"));
    check_distance(shape, options);
    call.expect({shape, options.type});
    return options;
}

// Either all distances are infinite, or none.
double first_of(const Array& distances) {
    if (distances.size() == 0) return 0;
    const size_t rank = distances.shape().size();
    const Box first{Shape(rank, 0), Shape(rank, 1)};
    return distances.type() == Type(Scalar::f64) ? distances.read<double>(first).front()
                                                 : distances.read<float>(first).front();
}

void note_infinite(const Invocation& call, const Array& distances, bool all_zero) {
    if (!std::isinf(first_of(distances))) return;
    call.note(fmt::format("{} cell of {} is zero, so all distances are infinite", all_zero ? "every" : "no",
                          call.text("input")));
}

void run_edt(Invocation& call) {
    DistanceOptions options = checked_options(call);
    Shape indices = mask_shape(call.text("input"));
    indices.insert(indices.begin(), indices.size());
    call.expect({indices, Scalar::i32}, "--indices");
    const Array mask = load_mask(call, "input");
    options.progress = call.progress("measuring");
    const auto finish = [&](const Array& distances) {
        options.progress = {};
        note_infinite(call, distances, false);
        call.result(distances);
    };
    if (call.has("--indices")) {
        const NearestSites sites = nearest_sites(mask, options);
        finish(sites.distances);
        call.save("--indices", sites.indices);
    } else {
        finish(distance_transform(mask, options));
    }
}

void run_sdf(Invocation& call) {
    DistanceOptions options = checked_options(call);
    const Array mask = load_mask(call, "input");
    options.progress = call.progress("measuring");
    const Array distances = signed_distance(mask, options);
    options.progress = {};
    note_infinite(call, distances, first_of(distances) > 0);
    call.result(distances);
}

}  // namespace

std::vector<Command> distance_commands() {
    const std::vector<Option> shared{
        input_file("The mask, with 1 to 3 axes"), output_file(),
        option("--sampling", "D[,D...]", "The spacing of cells: one for all axes, or one for each"),
        option("--output-type", "f64|f32", "The type of the distances", "f64")};
    std::vector<Option> with_indices = shared;
    with_indices.push_back(extra_output("--indices", "Save the coordinates of each cell's nearest zero"));
    const std::string pictures =
        "In a colour picture, transparent pixels are zero; if it has none, black pixels are.";
    return {{.name = "edt",
             .summary = "Find each cell's exact distance to the nearest zero",
             .examples = {"edt mask.npy -o distances.npy",
                          "edt scan.tif --sampling 2.5,0.7,0.7 -o distances.npy --indices nearest.npy"},
             .notes = pictures,
             .options = with_indices,
             .run = run_edt},
            {.name = "sdf",
             .summary = "Make a mask's signed distance field, which is negative inside",
             .examples = {"sdf glyph.png -o field.npy",
                          "sdf land.tif --sampling 30 --output-type f32 -o coast.tif"},
             .notes = pictures,
             .options = shared,
             .run = run_sdf}};
}

}  // namespace widegrid::cli
