// The limits of the kernel language. docs/kernels.md states each of them.
#pragma once

#include <cstdint>

namespace widegrid::lang {

inline constexpr uint32_t max_source_bytes = 1U << 20;
inline constexpr uint32_t max_name_bytes = 255;
inline constexpr uint32_t max_expression_nesting = 64;
inline constexpr uint32_t max_block_nesting = 32;
/// Expressions, blocks and calls together. This bounds the compiler's own stack.
inline constexpr uint32_t max_total_nesting = 256;
inline constexpr uint32_t max_type_nesting = 15;
inline constexpr uint32_t max_type_leaves = 16384;
inline constexpr uint32_t max_struct_fields = 1023;
inline constexpr uint32_t max_function_parameters = 254;
inline constexpr uint32_t max_switch_values = 1023;
inline constexpr int64_t max_reach = 1 << 20;
inline constexpr uint32_t max_table_rank = 4;
inline constexpr uint32_t max_taps = 16384;
inline constexpr uint32_t max_result_leaves = 1023;
/// Statements of one function, with loops unrolled and helpers inlined.
inline constexpr uint32_t max_statements = 1U << 18;
/// Steps of evaluation in one specialisation: about one for each name, literal, operator and statement.
inline constexpr uint64_t max_work = 1U << 22;

/// For plain shaders. The first two are above what browsers accept.
inline constexpr uint32_t max_shader_nesting = 192;
inline constexpr uint32_t max_shader_expression_depth = 640;
inline constexpr uint32_t max_shader_declarations = 4096;

/// A constant loop stays a loop past any of these, unless an offset or a tap's component depends on it.
inline constexpr uint32_t short_loop_turns = 128;
inline constexpr uint32_t short_loop_statements = 2048;
inline constexpr uint32_t folded_loop_turns = 4096;  ///< For turns that leave nothing to do at run time.
inline constexpr uint64_t folded_loop_work = 1U << 17;
/// Past this many neighbours, a counting loop stays a loop even though offsets depend on it.
inline constexpr uint32_t short_loop_reads = 256;
/// The work, in one specialisation, for counting the turns of loops that stay loops.
inline constexpr uint64_t max_counting_work = 1U << 19;

}  // namespace widegrid::lang
