// Copies of a small accum, over which invocations spread their atomics so that they do not queue up at a few
// words. After a pass the copies are folded into the accum.
#pragma once

#include <cstdint>

#include "codegen/job.hpp"
#include "runtime/context.hpp"
#include "runtime/pages.hpp"

namespace widegrid::runtime {

class Replicas {
public:
    /// How many copies are worth having when `contributors` cells add to the accum `table`; 1 for none.
    static int64_t worthwhile(const Context& context, const codegen::Job& job, uint32_t table,
                              const Paging& paging, int64_t contributors);

    /// Throws OutOfMemory.
    Replicas(Context& context, const codegen::Job& job, uint32_t table, const Paging& paging, int64_t count);

    [[nodiscard]] int64_t count() const { return count_; }
    [[nodiscard]] gpu::Window window() const;
    void reset();
    void fold_into(const Pages& accum);

private:
    void run(std::string_view entry, int64_t items, int64_t live, int64_t kept,
             std::span<const gpu::Window> windows);

    Context* context_;
    Scalar scalar_;
    lang::Combine combine_;
    int64_t cells_;
    int64_t count_;
    gpu::Memory::Lease buffer_;
};

}  // namespace widegrid::runtime
