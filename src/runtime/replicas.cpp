#include "runtime/replicas.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include "codegen/library.hpp"
#include "replicas.wgsl.hpp"
#include "runtime/items.hpp"

namespace widegrid::runtime {
namespace {

constexpr int64_t most_words = int64_t{1} << 21;  // Stays in a GPU's cache.
constexpr int64_t most_copies = int64_t{1} << 16;
constexpr int64_t fold_width = 32;

std::set<lang::Combine> combines_of(const codegen::Job& job, uint32_t table) {
    std::set<lang::Combine> combines;
    for (const lang::Phase& phase : job.program->phases) {
        for (const lang::Lookup& lookup : phase.lookups) {
            if (lookup.combine && job.uses[lookup.parameter].accum == table) combines.insert(*lookup.combine);
        }
    }
    return combines;
}

int64_t identity_of(lang::Combine combine, Scalar scalar) {
    if (combine == lang::Combine::add) return 0;
    const bool min = combine == lang::Combine::min;
    if (scalar == Scalar::f32) return min ? 0x7f800000 : 0xff800000;
    if (scalar == Scalar::i32) return min ? 0x7fffffff : 0x80000000;
    return min ? 0xffffffff : 0;
}

}  // namespace

int64_t Replicas::worthwhile(const Context& context, const codegen::Job& job, uint32_t table,
                             const Paging& paging, int64_t contributors) {
    if (paging.pages() != 1 || combines_of(job, table).size() != 1) return 1;
    const int64_t words =
        std::min({most_words, static_cast<int64_t>(context.staging.max_bytes() / 4), contributors / 8});
    const int64_t count = std::min(most_copies, words / volume(paging.room()));
    return count < 4 ? 1 : static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(count)));
}

Replicas::Replicas(Context& context, const codegen::Job& job, uint32_t table, const Paging& paging,
                   int64_t count)
    : context_(&context),
      scalar_(job.tables[table].form.type.scalar()),
      combine_(*combines_of(job, table).begin()),
      cells_(volume(paging.room())),
      count_(count),
      buffer_(allocate_scratch(context, 4 * cells_ * count)) {}

gpu::Window Replicas::window() const {
    return {buffer_.get(), 0, static_cast<uint64_t>(4 * cells_ * count_)};
}

void Replicas::run(std::string_view entry, int64_t items, int64_t live, int64_t kept,
                   std::span<const gpu::Window> windows) {
    static const std::string source = codegen::library_for(wgsl::replicas) + std::string(wgsl::replicas);
    const int64_t scalar = scalar_ == Scalar::f32 ? 0 : scalar_ == Scalar::i32 ? 1 : 2;
    run_items(*context_, {source, entry, 4.0 * static_cast<double>(live) / static_cast<double>(kept)}, items,
              {count_, live, kept, identity_of(combine_, scalar_), static_cast<int64_t>(combine_), scalar},
              windows);
}

void Replicas::reset() {
    run("reset_replicas", cells_ * count_, 1, 1, std::array{window()});
}

void Replicas::fold_into(const Pages& accum) {
    for (int64_t live = count_; live > 1;) {
        const int64_t kept = std::max<int64_t>(live / fold_width, 1);
        run("fold_replicas", cells_ * kept, std::exchange(live, kept), kept,
            std::array{window(), accum.window(0)});
    }
}

}  // namespace widegrid::runtime
