#include "support/model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace widegrid::test {
namespace {

std::string grid_name(size_t grid) {
    return fmt::format("g{}", grid);
}

/// What follows a cell to name one of its leaves: ".m1[2].x".
std::string path(const Type& type, size_t leaf) {
    if (type.kind() == Type::Kind::vector) return fmt::format(".{}", "xyzw"[leaf]);
    if (type.kind() == Type::Kind::array) {
        const size_t each = type.element().leaves().size();
        return fmt::format("[{}]{}", leaf / each, path(type.element(), leaf % each));
    }
    if (type.kind() == Type::Kind::record) {
        for (const Field& field : type.fields()) {
            if (leaf < field.type.leaves().size()) return "." + field.name + path(field.type, leaf);
            leaf -= field.type.leaves().size();
        }
    }
    return "";
}

Scalar scalar_of(const Model& model, uint32_t grid, uint32_t leaf) {
    return model.operands[grid].type.leaves()[leaf].scalar;
}

std::string leaf_text(const Model& model, const Term& term) {
    const std::string rest = path(model.operands[term.grid].type, term.leaf);
    if (term.offset.empty()) return fmt::format("old{}{}", term.grid, rest);
    std::vector<std::string> offsets;
    offsets.reserve(term.offset.size());
    for (const int32_t offset : term.offset) offsets.push_back(std::to_string(offset));
    if (term.shifted) offsets.back() = fmt::format("{} + shift", term.offset.back() - model.shift);
    return fmt::format("{}[{}]{}", grid_name(term.grid), fmt::join(offsets, ", "), rest);
}

/// A leaf's code, as a u32.
std::string code_text(Scalar scalar, const std::string& leaf) {
    if (scalar == Scalar::unorm8) return fmt::format("u32(round({} * 255.0))", leaf);
    return fmt::format(fmt::runtime(seen_as(scalar) == Scalar::f32 ? "u32(i32({}))" : "u32({})"), leaf);
}

std::string term_text(const Model& model, const Term& term) {
    const auto axis = [&] { return model.shape.size() == 1 ? "" : fmt::format(".{}", "xyzw"[term.leaf]); };
    switch (term.kind) {
        case Term::Kind::index: return "index()" + axis();
        case Term::Kind::shape: return "shape()" + axis();
        case Term::Kind::index64: return "(index64().x + index64().y)";
        case Term::Kind::iteration: return "iteration()";
        case Term::Kind::value: return fmt::format("value[{}]", term.leaf);
        default: return code_text(scalar_of(model, term.grid, term.leaf), leaf_text(model, term));
    }
}

std::string stored_text(const Model& model, const Store& store) {
    const Scalar scalar = scalar_of(model, store.grid, store.leaf);
    if (size_of(scalar) == 8) return leaf_text(model, store.terms.front());
    std::vector<std::string> terms;
    terms.reserve(store.terms.size());
    for (const Term& term : store.terms)
        terms.push_back(fmt::format("{}u * {}", term.weight, term_text(model, term)));
    const std::string hash = fmt::format("stir({})", fmt::join(terms, "\n        + "));
    const auto [modulus, bias, scale] = spread_of(scalar);
    if (scalar == Scalar::boolean) return fmt::format("{} % {}u == 1u", hash, modulus);
    const std::string whole = modulus == 0 ? hash : fmt::format("i32({} % {}u) + ({})", hash, modulus, bias);
    const std::string seen = fmt::format("{}({})", to_string(seen_as(scalar)), whole);
    return scale == 1 ? seen : fmt::format("{} * {}", seen, scale);
}

std::string phase_text(const Model& model, size_t number, std::set<std::string>& structs) {
    static constexpr std::array<const char*, 4> keywords{"", "in", "out", "inout"};
    const Phase& phase = model.phases[number];
    std::string parameters;
    std::string before;
    std::string after;
    for (size_t grid = 0; grid < model.operands.size(); ++grid) {
        const Operand& operand = model.operands[grid];
        const Access access = phase.access[grid];
        if (access == Access::none) continue;
        if (operand.attribute && access != Access::out) {
            parameters += fmt::format("@boundary({}) ", to_string(*operand.attribute));
        }
        parameters += fmt::format("{}: {}<{}>, ", grid_name(grid), keywords.at(static_cast<size_t>(access)),
                                  spell(operand.type, structs));
        // Brackets directly after a parameter are offsets, so the leaves are reached through copies.
        if (access != Access::out) before += fmt::format("    let old{} = {};\n", grid, grid_name(grid));
        if (access == Access::in) continue;
        before += fmt::format("    var new{} = {};\n", grid, grid_name(grid));
        after += fmt::format("    {} = new{};\n", grid_name(grid), grid);
    }
    for (const Store& store : phase.stores) {
        before += fmt::format("    new{}{} = {};\n", store.grid,
                              path(model.operands[store.grid].type, store.leaf), stored_text(model, store));
    }
    return fmt::format("\n@kernel\nfn phase{}({}value: vec2<u32>, @const shift: i32) {{\n{}{}}}\n", number,
                       parameters, before, after);
}

}  // namespace

std::string spell(const Type& type, std::set<std::string>& structs) {
    if (type.kind() == Type::Kind::array) {
        return fmt::format("array<{}, {}>", spell(type.element(), structs), type.count());
    }
    if (type.kind() != Type::Kind::record) return to_string(type);
    std::vector<std::string> members;
    for (const Field& field : type.fields())
        members.push_back(field.name + ": " + spell(field.type, structs));
    structs.insert(fmt::format("struct {} {{ {} }}\n", type.name(), fmt::join(members, ", ")));
    return type.name();
}

Spread spread_of(Scalar scalar) {
    switch (scalar) {
        case Scalar::boolean: return {2};
        case Scalar::u8: return {293};
        case Scalar::i8: return {293, -146};
        case Scalar::u16: return {70001};
        case Scalar::i16: return {70001, -35000};
        case Scalar::f16: return {140009, -70000};
        case Scalar::f32: return {1000003, -500000};
        // In fifths of a level, which are never halfway between two.
        case Scalar::unorm8: return {1499, -100, 1.0F / (5 * 255)};
        default: return {};
    }
}

std::string kernel_text(const Model& model) {
    std::set<std::string> structs;
    std::string phases;
    for (size_t i = 0; i < model.phases.size(); ++i) phases += phase_text(model, i, structs);
    return fmt::format("{}fn stir(x: u32) -> u32 {{ return x ^ (x >> 15u); }}\n{}", fmt::join(structs, ""),
                       phases);
}

Arguments arguments_of(const Model& model, const std::vector<Array>& arrays) {
    Arguments arguments{{"value", model.value}, {"shift", model.shift}};
    for (size_t grid = 0; grid < model.operands.size(); ++grid) {
        arguments.emplace_back(grid_name(grid), arrays[model.operands[grid].array]);
    }
    return arguments;
}

Boundary boundary_of(const Edge& edge, const Type& type) {
    return Boundary(edge.modes, value_of(type, edge.fill));
}

RunOptions options_of(const Model& model) {
    RunOptions options{.steps = model.steps, .first_step = model.first_step, .tuning = Tuning::never};
    if (model.boundary) options.boundary = Boundary(*model.boundary);
    for (size_t grid = 0; grid < model.operands.size(); ++grid) {
        const Operand& operand = model.operands[grid];
        if (!operand.edge) continue;
        options.boundaries.emplace(grid_name(grid), boundary_of(*operand.edge, operand.type));
    }
    return options;
}

}  // namespace widegrid::test
