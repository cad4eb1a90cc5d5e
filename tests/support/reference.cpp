#include "support/reference.hpp"

#include <utility>

namespace widegrid::test {
namespace {

Edge edge_of(const Model& model, const Operand& operand) {
    if (operand.edge) return *operand.edge;
    return {model.boundary.value_or(std::vector{operand.attribute.value_or(Mode::reflect)}),
            Codes(operand.type.leaves().size())};
}

Codes term_codes(const Model& model, const std::vector<Grid>& arrays, const Term& term, uint64_t step) {
    if (term.kind == Term::Kind::cell) {
        const Operand& operand = model.operands[term.grid];
        const Codes& cells = arrays[operand.array].leaves[term.leaf];
        const Edge edge = edge_of(model, operand);
        return term.offset.empty()
                   ? cells
                   : neighbours(cells, model.shape, term.offset, edge.modes, edge.fill[term.leaf]);
    }
    const auto at = [&](uint64_t cell) -> uint64_t {
        switch (term.kind) {
            case Term::Kind::index: return coordinates(model.shape, cell)[term.leaf];
            case Term::Kind::shape: return model.shape[term.leaf];
            case Term::Kind::index64: return cell;
            case Term::Kind::iteration: return model.first_step + step;
            default: return model.value[term.leaf];
        }
    };
    Codes codes(cell_count(model.shape));
    for (uint64_t cell = 0; cell < codes.size(); ++cell) codes[cell] = static_cast<int64_t>(at(cell));
    return codes;
}

int64_t code_of_sum(Scalar scalar, uint32_t sum) {
    const uint32_t hash = sum ^ (sum >> 15);
    const auto [modulus, bias, scale] = spread_of(scalar);
    if (modulus == 0) return scalar == Scalar::i32 ? int64_t{static_cast<int32_t>(hash)} : int64_t{hash};
    return stored_code(scalar, (static_cast<double>(hash % modulus) + bias) * scale);
}

Codes stored_codes(const Model& model, const std::vector<Grid>& arrays, const Store& store, uint64_t step) {
    const Scalar scalar = model.operands[store.grid].type.leaves()[store.leaf].scalar;
    if (size_of(scalar) == 8) return term_codes(model, arrays, store.terms.front(), step);
    Codes sums(cell_count(model.shape));
    for (const Term& term : store.terms) {
        const Codes codes = term_codes(model, arrays, term, step);
        for (size_t cell = 0; cell < sums.size(); ++cell) {
            sums[cell] += static_cast<uint32_t>(term.weight * static_cast<uint32_t>(codes[cell]));
        }
    }
    for (int64_t& sum : sums) sum = code_of_sum(scalar, static_cast<uint32_t>(sum));
    return sums;
}

std::vector<Grid> after_phase(const Model& model, const Phase& phase, const std::vector<Grid>& before,
                              uint64_t step) {
    std::vector<Grid> after = before;
    for (size_t grid = 0; grid < model.operands.size(); ++grid) {
        const Operand& operand = model.operands[grid];
        if (phase.access[grid] == Access::out) after[operand.array] = zero_grid(model.shape, operand.type);
    }
    for (const Store& store : phase.stores) {
        after[model.operands[store.grid].array].leaves[store.leaf] = stored_codes(model, before, store, step);
    }
    return after;
}

}  // namespace

int64_t fold(int64_t i, int64_t size, Mode mode) {
    // Whole periods of every repeating mode are skipped. The rest is walked, one edge at a time.
    if (mode != Mode::nearest && mode != Mode::constant)
        i %= 2 * (mode == Mode::mirror && size > 1 ? size - 1 : size);
    while (i < 0 || i >= size) {
        const bool low = i < 0;
        switch (mode) {
            case Mode::reflect: i = low ? -1 - i : 2 * size - 1 - i; break;
            case Mode::mirror: i = size == 1 ? 0 : (low ? -i : 2 * size - 2 - i); break;
            case Mode::wrap: i += low ? size : -size; break;
            case Mode::nearest: return low ? 0 : size - 1;
            case Mode::constant: return outside;
        }
    }
    return i;
}

Codes neighbours(const Codes& cells, const Shape& shape, const std::vector<int32_t>& offset,
                 const std::vector<Mode>& modes, int64_t fill) {
    // The flat index of each cell's neighbour, built up one axis at a time.
    Codes sources{0};
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        const auto size = static_cast<int64_t>(shape[axis]);
        Codes along(shape[axis]);
        for (int64_t i = 0; i < size; ++i)
            along[i] = fold(i + offset[axis], size, modes[axis % modes.size()]);
        Codes longer;
        longer.reserve(sources.size() * along.size());
        for (const int64_t outer : sources) {
            for (const int64_t inner : along) {
                longer.push_back(outer == outside || inner == outside ? outside : outer * size + inner);
            }
        }
        sources = std::move(longer);
    }
    for (int64_t& source : sources) source = source == outside ? fill : cells[source];
    return sources;
}

std::vector<Grid> reference(const Model& model, std::vector<Grid> arrays) {
    for (uint64_t step = 0; step < model.steps; ++step) {
        for (const Phase& phase : model.phases) arrays = after_phase(model, phase, arrays, step);
    }
    return arrays;
}

}  // namespace widegrid::test
