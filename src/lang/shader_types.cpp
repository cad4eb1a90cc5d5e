#include "lang/shader_types.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "lang/bounds.hpp"
#include "lang/builtins.hpp"
#include "lang/lowering.hpp"
#include "lang/source.hpp"

namespace widegrid::lang {
namespace {

/// A type, or with neither field an unknown one. A pointer stands for what it points to.
struct Inferred {
    TypeRef numeric = nullptr;      ///< A scalar, a vector or a matrix.
    const Expr* written = nullptr;  ///< Any other type.
};

struct Meaning {
    Inferred type;
    Span declaration;
};

class Inference {
public:
    std::vector<TextureStore> run(const File& file) {
        for (const Global& global : file.globals) globals_.emplace(global.name, &global);
        for (const Global& global : file.globals) {
            if (global.kind == Global::Kind::constant || global.kind == Global::Kind::variable)
                declare(global.name, global.span, global.type, global.value,
                        global.kind == Global::Kind::constant);
        }
        for (const Global& global : file.globals) {
            if (global.kind != Global::Kind::helper) continue;
            const size_t outer = declared_.size();
            for (const Formal& formal : global.formals)
                bind(formal.name, {of_type(formal.type), formal.span});
            statements(global.body);
            close_scope(outer);
        }
        return std::move(stores_);
    }

private:
    [[nodiscard]] const Global* global_named(std::string_view name) const {
        const auto found = globals_.find(name);
        return found != globals_.end() ? found->second : nullptr;
    }

    [[nodiscard]] const Meaning* meaning_of(const Expr& expr) const {
        const auto found = expr.kind == Expr::Kind::name ? visible_.find(expr.text) : visible_.end();
        return found != visible_.end() && !found->second.empty() ? &found->second.back() : nullptr;
    }

    void bind(std::string_view name, const Meaning& meaning) {
        visible_[name].push_back(meaning);
        declared_.push_back(name);
    }

    void close_scope(size_t outer) {
        for (; declared_.size() > outer; declared_.pop_back()) visible_[declared_.back()].pop_back();
    }

    void declare(std::string_view name, Span where, const std::optional<Expr>& type,
                 const std::optional<Expr>& value, bool is_const) {
        Inferred result;
        if (type) {
            result = of_type(*type);
        } else if (value) {
            result = of(*value);
            if (result.numeric != nullptr && !is_const)
                result.numeric = types_.with_base(result.numeric, concrete(result.numeric->base));
        }
        bind(name, {result, where});
    }

    void statements(const Block& block) {
        for (const Stmt& stmt : block) statement(stmt);
    }

    void statement(const Stmt& stmt) {
        if (!stmt.name.empty()) {
            declare(stmt.name, stmt.span, stmt.type, stmt.value, stmt.kind == Stmt::Kind::constant);
            return;
        }
        if (stmt.kind == Stmt::Kind::call && stmt.value) note_store(*stmt.value);
        const size_t outer = declared_.size();
        statements(stmt.start);
        if (stmt.is_for) statements(stmt.continuing);
        statements(stmt.body);
        if (!stmt.is_for) statements(stmt.continuing);
        for (const Clause& clause : stmt.clauses) {
            statements(clause.body);
            close_scope(outer);
        }
        close_scope(outer);
    }

    void note_store(const Expr& call) {
        const std::vector<Expr>& parts = call.operands;
        if (parts[0].text != "textureStore" || global_named(parts[0].text) != nullptr || parts.size() < 4)
            return;
        TextureStore store{&call, of(parts[1]).written, of(parts.back()).numeric};
        // A texture array takes a layer too, so with the wrong count the last argument may not be the value.
        if (store.texture == nullptr || parts.size() != (store.texture->text.ends_with("_array") ? 5U : 4U))
            return;
        if (global_named(store.texture->text) != nullptr) return;
        if (const Meaning* named = meaning_of(parts.back())) store.declaration = named->declaration;
        stores_.push_back(store);
    }

    // `steps` ends cycles of aliases.
    Inferred of_type(const Expr& type, uint32_t steps = 0) {
        if (type.kind != Expr::Kind::name || steps > max_type_nesting) return {};
        if (const Global* global = global_named(type.text)) {
            if (global->kind == Global::Kind::alias && global->type) return of_type(*global->type, steps + 1);
            return {.written = global->kind == Global::Kind::record ? &type : nullptr};
        }
        if (type.text == "ptr" && type.operands.size() > 1) return of_type(type.operands[1], steps + 1);
        if (const auto named = named_types().find(type.text); named != named_types().end())
            return {named->second->seen};
        const TypeRef shape = generic_shape(type.text);
        if (shape == nullptr) return {.written = &type};
        return shaped(shape,
                      type.operands.size() == 1 ? of_type(type.operands[0], steps + 1).numeric : nullptr);
    }

    Inferred shaped(TypeRef shape, TypeRef component) {
        if (component == nullptr || (shape->is(TypeKind::matrix) && !is_float(component->base))) return {};
        return {types_.with_base(shape, component->base)};
    }

    Inferred of(const Expr& expr) {
        switch (expr.kind) {
            case Expr::Kind::literal: return {expr.literal.type};
            case Expr::Kind::call: return of_call(expr);
            case Expr::Kind::member: return of_member(of(expr.operands[0]), expr.text);
            case Expr::Kind::index: return of_element(of(expr.operands[0]));
            case Expr::Kind::chain: return {of_chain(expr)};
            case Expr::Kind::unary:
            case Expr::Kind::group: return of(expr.operands[0]);
            case Expr::Kind::name: break;
        }
        const Meaning* named = meaning_of(expr);
        return named != nullptr ? named->type : Inferred{};
    }

    Inferred of_member(const Inferred& whole, std::string_view name) {
        if (whole.numeric != nullptr && whole.numeric->is(TypeKind::vector) && name.size() <= 4)
            return {vector_type(whole.numeric->base, static_cast<uint32_t>(name.size()))};
        const Global* record = whole.written != nullptr ? global_named(whole.written->text) : nullptr;
        if (record == nullptr) return {};
        const auto field = std::ranges::find(record->formals, name, &Formal::name);
        return field != record->formals.end() ? of_type(field->type) : Inferred{};
    }

    Inferred of_element(const Inferred& whole) {
        if (whole.numeric != nullptr) return {whole.numeric->element};
        const bool array =
            whole.written != nullptr && whole.written->text == "array" && !whole.written->operands.empty();
        return array ? of_type(whole.written->operands[0]) : Inferred{};
    }

    TypeRef of_chain(const Expr& expr) {
        TypeRef left = of(expr.operands[0]).numeric;
        if (is_shift(expr.ops[0])) return left;
        for (size_t i = 0; i < expr.ops.size() && left != nullptr; ++i) {
            const TypeRef right = of(expr.operands[i + 1]).numeric;
            left = right != nullptr ? operation_type(expr.ops[i], left, right, types_) : nullptr;
        }
        return left;
    }

    Inferred of_call(const Expr& call) {
        const Expr& callee = call.operands[0];
        if (callee.kind != Expr::Kind::name) return {};
        if (const Global* global = global_named(callee.text)) {
            if (global->kind != Global::Kind::helper) return of_type(callee);
            return global->type ? of_type(*global->type) : Inferred{};
        }
        if (callee.text == "bitcast")
            return callee.operands.size() == 1 ? of_type(callee.operands[0]) : Inferred{};
        if (!callee.operands.empty() || named_types().contains(callee.text)) return of_type(callee);
        if (call.operands.size() == 1) return {};
        if (callee.text == "textureLoad" || callee.text == "textureSampleLevel")
            return of_texel(of(call.operands[1]).written);
        std::vector<Actual> arguments;
        for (size_t i = 1; i < call.operands.size(); ++i)
            arguments.push_back({of(call.operands[i]).numeric, call.span});
        if (const TypeRef shape = generic_shape(callee.text))
            return shaped(shape, common_component(arguments));
        const Builtin* builtin = find_builtin(callee.text);
        if (builtin == nullptr || std::ranges::contains(arguments, nullptr, &Actual::type)) return {};
        try {
            const TypeRef result = choose_overload(*builtin, arguments, true, types_, call.span).result;
            return {result->is(TypeKind::record) ? nullptr : result};
        } catch (const Mistake&) {
            return {};
        }
    }

    Inferred of_texel(const Expr* texture) {
        if (texture == nullptr) return {};
        if (const TexelFormat* format = storage_format(*texture))
            return {vector_type(static_cast<Base>(format->seen), 4)};
        if (!is_sampled_texture(*texture)) return {};
        return shaped(vector_type(Base::f32, 4), of_type(texture->operands[0]).numeric);
    }

    // One concrete argument decides, even beside unknown ones.
    static TypeRef common_component(const std::vector<Actual>& arguments) {
        Base base = Base::abstract_int;
        bool unknown = false;
        for (const Actual& argument : arguments) {
            unknown = unknown || argument.type == nullptr;
            if (argument.type == nullptr) continue;
            const std::optional<Base> common = common_base(base, argument.type->base);
            if (!common && argument.type->base != Base::boolean) return nullptr;
            base = common.value_or(Base::boolean);
        }
        return unknown && is_abstract(base) ? nullptr : scalar_type(base);
    }

    Types types_;
    std::unordered_map<std::string_view, const Global*> globals_;
    std::unordered_map<std::string_view, std::vector<Meaning>> visible_;  ///< Innermost last.
    std::vector<std::string_view> declared_;
    std::vector<TextureStore> stores_;
};

}  // namespace

std::vector<TextureStore> find_texture_stores(const File& file) {
    return Inference().run(file);
}

const TexelFormat* storage_format(const Expr& type) {
    const bool storage = type.text.starts_with("texture_storage_") && type.operands.size() == 2;
    return storage ? find_texel_format(type.operands[0].text) : nullptr;
}

bool is_sampled_texture(const Expr& type) {
    return type.text.starts_with("texture_") && !type.text.starts_with("texture_storage_") &&
           type.operands.size() == 1;
}

}  // namespace widegrid::lang
