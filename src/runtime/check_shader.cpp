#include <algorithm>
#include <mutex>
#include <utility>

#include "gpu/shader_module.hpp"
#include "lang/shader.hpp"
#include "runtime/context.hpp"
#include "runtime/team/team.hpp"
#include "widegrid/check.hpp"

namespace widegrid {

bool is_plain_shader(std::string_view source) {
    return lang::is_plain_shader(source);
}

std::vector<Diagnostic> check_shader(const Device& device, std::string_view source, std::string name) {
    // A byte order mark belongs to the file, and WGSL does not allow one in the text.
    if (source.starts_with(lang::byte_order_mark)) source.remove_prefix(lang::byte_order_mark.size());
    const lang::Source file{std::move(name), std::string(source)};
    runtime::Context& context = runtime::working_device(device).context();
    const std::scoped_lock lock(context.mutex);
    std::vector<Diagnostic> found =
        lang::inspect_shader(file, [&](const TexelFormat& format) { return context.texel_support(format); });
    if (std::ranges::contains(found, Severity::error, &Diagnostic::severity)) return found;
    try {
        gpu::create_shader_module(context.device, file.text);
    } catch (const gpu::ShaderError& error) {
        const gpu::ShaderMessage& message = error.message();
        std::optional<lang::Span> where;
        if (const auto& part = message.part)
            where = {static_cast<uint32_t>(part->first), static_cast<uint32_t>(part->second)};
        found.push_back(file.diagnose(where, message.cause, {}));
    }
    return found;
}

}  // namespace widegrid
