#include "lang/shader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>

#include "lang/parser.hpp"
#include "lang/shader_limits.hpp"
#include "lang/shader_types.hpp"

namespace widegrid::lang {
namespace {

// More would bury the first, and each costs a pass over the file.
constexpr size_t most_diagnostics = 100;

bool spells(const std::vector<Token>& tokens, std::initializer_list<std::string_view> words) {
    return !std::ranges::search(tokens, words, {}, &Token::text).empty();
}

void refuse_old_attributes(const std::vector<Token>& tokens) {
    const auto old = std::ranges::search_n(tokens, 2, std::string_view("["), {}, &Token::text);
    if (old.empty()) return;
    fail({old[0].span.begin, old[1].span.end}, old_attribute_syntax,
         "write @group(0) @binding(0) for [[group(0), binding(0)]] and @compute for [[stage(compute)]]; "
         "leave out [[block]], and separate a struct's fields with commas");
}

struct StorageTexture {
    const TexelFormat* format = nullptr;
    std::string_view access;
    Span span;  ///< Of its type.

    /// What the format needs for this access.
    [[nodiscard]] Tier tier(const TexelFormat& other) const {
        if (access == "read_write") return other.read_write;
        return access == "read" ? other.read : other.write;
    }
};

std::optional<StorageTexture> as_storage_texture(const Expr* type) {
    const TexelFormat* format = type != nullptr ? storage_format(*type) : nullptr;
    if (format == nullptr) return std::nullopt;
    const std::string_view access = type->operands[1].text;
    if (access != "read" && access != "write" && access != "read_write") return std::nullopt;
    return StorageTexture{format, access, type->span};
}

// The smallest format that every device has, with the same kind of texels and at least their size.
const TexelFormat* portable_format(const StorageTexture& texture) {
    const TexelFormat& wanted = *texture.format;
    const TexelFormat* best = nullptr;
    for (const TexelFormat& other : texel_formats()) {
        const bool is_signed = !wanted.name.ends_with("unorm");
        const bool holds = other.seen == wanted.seen && other.channels >= wanted.channels &&
                           other.bytes * wanted.channels >= wanted.bytes * other.channels &&
                           !(is_signed && other.name.ends_with("unorm"));
        if (holds && texture.tier(other) == Tier::always && (best == nullptr || other.bytes < best->bytes))
            best = &other;
    }
    return best;
}

std::string instead_of(const StorageTexture& texture) {
    const TexelFormat* portable = portable_format(texture);
    const std::string other = portable != nullptr ? fmt::format("use {}, or ", portable->name) : "";
    if (texture.access != "read_write") return other + "use a storage buffer; every device has those";
    return other +
           "read one texture and write another; only r32float, r32uint and r32sint are read_write on every "
           "device";
}

class Inspection {
public:
    Inspection(const Source& source, const TexelSupportOf& support) : source_(source), support_(support) {}

    std::vector<Diagnostic> run(const File& file) {
        for (const Global& global : file.globals) {
            if (global.type) check_format(*global.type);
            for (const Formal& formal : global.formals) check_format(formal.type);
        }
        for (const TextureStore& store : find_texture_stores(file)) check_store(store);
        return std::move(found_);
    }

private:
    void report(Severity severity, Span where, std::string message, std::string help = {}) {
        if (found_.size() >= most_diagnostics && (severity != Severity::error || has_error_)) return;
        has_error_ = has_error_ || severity == Severity::error;
        found_.push_back(source_.diagnose(where, std::move(message), std::move(help)));
        found_.back().severity = severity;
    }

    void check_format(const Expr& type) {
        const std::optional<StorageTexture> texture = as_storage_texture(&type);
        if (!texture) return;
        const Tier tier = texture->tier(*texture->format);
        if (tier == Tier::always) return;
        const std::string use = fmt::format("{} with {} access", texture->format->name, texture->access);
        const TexelSupport needed =
            texture->access == "read_write" ? TexelSupport::read_write : TexelSupport::write;
        if (tier == Tier::never) {
            report(Severity::error, type.span, fmt::format("WebGPU does not allow {}", use),
                   instead_of(*texture));
        } else if (support_(*texture->format) < needed) {
            report(Severity::error, type.span,
                   tier == Tier::core ? fmt::format("{} is not available in compatibility mode", use)
                                      : fmt::format("{} needs the feature {}, which this device lacks", use,
                                                    feature_of(tier)),
                   instead_of(*texture));
        } else if (tier != Tier::core) {
            report(Severity::warning, type.span,
                   fmt::format("{} needs the feature {}, which not every device has", use, feature_of(tier)),
                   instead_of(*texture));
        }
    }

    void check_store(const TextureStore& store) {
        const Expr& target = store.call->operands[1];
        const Expr& given = store.call->operands.back();
        const std::string title =
            target.kind == Expr::Kind::name ? fmt::format("'{}'", target.text) : "the texture";
        const std::optional<StorageTexture> texture = as_storage_texture(store.texture);
        const bool sampled = store.texture != nullptr && is_sampled_texture(*store.texture);
        if (sampled || (texture && texture->access == "read")) {
            report(Severity::error, target.span,
                   fmt::format("{} is read-only, so it cannot be written", title),
                   sampled ? "declare it as a storage texture, as in texture_storage_2d<rgba8unorm, write>"
                           : "declare it with the access mode 'write'");
            report(Severity::note, store.texture->span, "its type is here");
            return;
        }
        if (!texture || store.value == nullptr) return;
        const TexelFormat& format = *texture->format;
        const TypeRef wanted = vector_type(static_cast<Base>(format.seen), 4);
        if (converts(store.value, wanted)) return;
        std::string help = conversion_help(store.value, wanted);
        if (store.value->scalar_or_vector() && store.value->count < 4 && format.channels < 4) {
            help += "; a store takes four components, and drops those that the format lacks";
        } else if (format.channel == Scalar::u8 && converts(store.value, vector_type(Base::f32, 4))) {
            help += fmt::format(", or use {} to store values from 0 to 1",
                                find_texel_format(Scalar::unorm8, format.channels)->name);
        }
        report(Severity::error, given.span,
               fmt::format("{} is {}, which is written as {}, not {}", title, format.name, to_string(wanted),
                           to_string(store.value)),
               std::move(help));
        if (store.declaration)
            report(Severity::note, *store.declaration, origin_note(given.text, store.value));
    }

    const Source& source_;
    const TexelSupportOf& support_;
    std::vector<Diagnostic> found_;
    bool has_error_ = false;
};

// Nothing where the parser gives up, since the implementation has the last word on syntax.
std::optional<File> try_parsing(std::string_view source) {
    try {
        return Parser(source, Dialect::shader).file();
    } catch (const Mistake&) {
        return std::nullopt;
    }
}

}  // namespace

bool is_plain_shader(std::string_view source) {
    try {
        check_source_size(source);
        const std::vector<Token> tokens = tokenise(source, Dialect::shader);
        return (spells(tokens, {"@", "compute"}) || spells(tokens, {"stage", "(", "compute", ")"})) &&
               !spells(tokens, {"@", "kernel"});
    } catch (const Mistake&) {
        return false;
    }
}

std::vector<Diagnostic> inspect_shader(const Source& source, const TexelSupportOf& support) {
    try {
        check_source_size(source.text);
        check_encoding(source.text);
        const std::vector<Token> tokens = tokenise(source.text, Dialect::shader);
        refuse_old_attributes(tokens);
        check_shader_nesting(tokens);
    } catch (const Mistake& mistake) {
        return source.explain(mistake).diagnostics();
    }
    const std::optional<File> file = try_parsing(source.text);
    return file ? Inspection(source, support).run(*file) : std::vector<Diagnostic>{};
}

}  // namespace widegrid::lang
