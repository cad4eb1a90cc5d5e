// Types and constants as WGSL text.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "lang/compilation.hpp"
#include "lang/names.hpp"
#include "lang_float64.wgsl.hpp"
#include "lang_special.wgsl.hpp"
#include "layout/numerals.hpp"

namespace widegrid::lang {
namespace {

std::string with_point(const std::string& digits) {
    return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

// Tint reads the digits as a double first, and the shortest ones do not always survive that.
std::string f32_digits(float value) {
    const std::string shortest = fmt::format("{}", value);
    const double read = read_real(shortest).value_or(0);
    const bool survives =
        std::fabs(read) <= std::numeric_limits<float>::max() && static_cast<float>(read) == value;
    return with_point(survives ? shortest : fmt::format("{}", static_cast<double>(value)));
}

std::string spell_words(Number number) {
    return fmt::format("vec2<u32>({:#x}u, {:#x}u)", number.bits & 0xFFFFFFFFU, number.bits >> 32U);
}

}  // namespace

bool Compilation::is_emulated(Base base) const {
    return is_64_bit(base) && !(base == Base::f64 ? native.float64 : native.int64);
}

void Compilation::require_native(Base base, Span where, std::string_view what) const {
    if (!is_emulated(base)) return;
    if (base == Base::f64 ? available.float64 : available.int64) throw NeedsNative(base);
    const std::string name = to_string(scalar_type(base));
    fail(where, fmt::format("{} needs {} arithmetic, which this device lacks", what, name),
         fmt::format(
             "declare the parameter with {}32 in place of {} to have its values converted; here {} can only "
             "be copied, selected and compared",
             name.front(), name, name));
}

std::string Compilation::fixed(std::string_view text, std::string_view function) {
    auto found = files_.find(text.data());
    if (found == files_.end()) {
        const std::string whole(text.substr(0, text.find_last_not_of('\n') + 1));
        found = files_.emplace(text.data(), declare({.lines = {{.text = whole}}})).first;
    }
    return mark(Mark::declaration, found->second).append(function);
}

const Compilation::Record& Compilation::record(TypeRef type) {
    if (const auto found = records_.find(type); found != records_.end()) return found->second;
    // The results of modf and frexp have names such as "modf(f32)".
    const size_t bracket = type->name.find('(');
    Declaration declaration{.name = type->name.substr(0, bracket), .is_own = bracket != std::string::npos};
    if (declaration.is_own) declaration.name.insert(0, "wg_lang_");
    Record made;
    Names names;
    declaration.lines.emplace_back();
    for (uint32_t i = 0; i < type->count; ++i) {
        made.fields.push_back(names.take(type->members[i].name));
        declaration.lines.push_back(
            {.text = fmt::format("{}: {},", made.fields.back(), spell(type->part(i)))});
    }
    declaration.lines.front().text =
        fmt::format("struct {} {{", mark(Mark::declaration, declarations.size()));
    declaration.lines.push_back({.text = "}"});
    made.declaration = declare(std::move(declaration));
    return records_[type] = std::move(made);
}

const std::string& Compilation::field_name(TypeRef type, uint32_t index) {
    return record(type).fields[index];
}

std::string Compilation::spell(TypeRef type) {
    switch (type->kind) {
        case TypeKind::record: return mark(Mark::declaration, record(type).declaration);
        case TypeKind::pointer: return fmt::format("ptr<function, {}>", spell(type->element));
        case TypeKind::matrix: require_native(type->base, statement, "a matrix"); return to_string(type);
        case TypeKind::scalar: return is_emulated(type->base) ? "vec2<u32>" : to_string(type);
        default: break;
    }
    if (type->is(TypeKind::vector) && !is_emulated(type->base)) return to_string(type);
    return fmt::format("array<{}, {}>", spell(type->element), type->count);
}

std::string Compilation::spell(Base base, Number number) {
    if (is_emulated(base)) return spell_words(number);
    switch (base) {
        case Base::f32: {
            const auto value = static_cast<float>(number.real());
            if (std::isfinite(value)) return f32_digits(value) + 'f';
            return fmt::format("{}({:#x}u)", fixed(wgsl::lang_special, "wg_lang_f32_of_bits"),
                               std::bit_cast<uint32_t>(value));
        }
        case Base::f64:
            if (std::isfinite(number.real())) return with_point(to_string(number, base)) + "lf";
            return fmt::format("{}({})", fixed(wgsl::lang_float64, "wg_lang_f64_of_words"),
                               spell_words(number));
        case Base::i32:
            if (number.integer() == std::numeric_limits<int32_t>::min()) return "i32(-2147483648)";
            return to_string(number, base) + 'i';
        case Base::i64:
            if (number.integer() == std::numeric_limits<int64_t>::min())
                return "(-9223372036854775807li - 1li)";
            return to_string(number, base) + "li";
        case Base::u32: return to_string(number, base) + 'u';
        case Base::u64: return to_string(number, base) + "lu";
        default: return to_string(number, base);
    }
}

std::string Compilation::spell(TypeRef type, const Constant& value) {
    spend(1);
    if (type->is(TypeKind::scalar)) return spell(type->base, value[0]);
    const auto leaves = value.leaves(type->leaves);
    const bool uniform =
        std::ranges::all_of(leaves, [&](Number leaf) { return leaf.bits == leaves[0].bits; });
    uint32_t count = type->count;
    if (uniform && type->is(TypeKind::vector) && !is_emulated(type->base)) {
        count = 1;
    } else if (uniform && leaves[0].bits == 0) {
        spend(type->leaves / 16);
        count = 0;
    }
    std::string text = spell(type) + '(';
    for (uint32_t i = 0; i < count; ++i) {
        if (i > 0) text += ", ";
        text += spell(type->part(i), value.from(type->first_leaf(i)));
    }
    return text + ')';
}

std::string Compilation::spell_table(TypeRef type, const Constant& value, std::string_view name) {
    std::string text = spell(type, value);
    if (!is_finite(type, value)) return text;
    const auto [found, fresh] = tables_.emplace(text, static_cast<uint32_t>(declarations.size()));
    std::string table = mark(Mark::declaration, found->second);
    if (fresh)
        declare(
            {.name = std::string(name), .lines = {{fmt::format("const {} = {};", table, text), statement}}});
    return table;
}

}  // namespace widegrid::lang
