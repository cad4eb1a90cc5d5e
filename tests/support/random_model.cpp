#include "support/random_model.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace widegrid::test {
namespace {

Mode random_mode(Random& random) {
    return random.pick({Mode::reflect, Mode::nearest, Mode::mirror, Mode::wrap, Mode::constant});
}

std::vector<Mode> random_modes(Random& random, size_t rank) {
    std::vector<Mode> drawn(random.percent(50) ? 1 : rank);
    for (Mode& mode : drawn) mode = random_mode(random);
    return drawn;
}

class Drawer {
public:
    Drawer(Random& random, const Profile& profile)
        : random_(random),
          profile_(profile),
          least_(profile.shapes.empty() ? Shape() : random.pick(profile.shapes)),
          rank_(least_.empty() ? random.pick(profile.ranks) : static_cast<uint32_t>(least_.size())),
          stencil_(std::ranges::max(profile.reaches) > 0),
          coordinates_(random.percent(profile.coordinate_percent)) {}

    Model draw() {
        model_.shape = least_.empty() ? random_shape(random_, rank_, profile_.most_cells) : Shape();
        for (const uint64_t axis : least_) model_.shape.push_back(random_.between(axis, axis + axis / 4));
        model_.steps = random_.pick(profile_.steps);
        model_.first_step = random_.pick({0, 0, 1, 1000003});
        model_.value = {random_.word(), random_.word()};
        model_.shift = random_.between(-3, 3);
        for (uint32_t axis = 0; axis < rank_; ++axis) {
            const int32_t before = random_.pick(profile_.reaches);
            reach_.emplace_back(-before, random_.pick(profile_.reaches));
        }
        if (stencil_ && random_.percent(60)) model_.boundary = random_modes(random_, rank_);

        const uint32_t grids = random_.pick(profile_.grids);
        for (uint32_t array = 0; array < grids; ++array) {
            const Type type =
                random_type(random_, profile_.scalars, random_.percent(profile_.composite_percent));
            add_operand(profile_.streams ? Type::array(type, 16) : type, array);
        }
        if (profile_.alias) add_operand(model_.operands.front().type, 0);
        const uint32_t phases = random_.pick(profile_.phases);
        for (uint32_t number = 0; number < phases; ++number) model_.phases.push_back(phase(number, phases));
        drop_unread_boundaries();
        return model_;
    }

private:
    void add_operand(const Type& type, uint32_t array) {
        Operand operand{.type = type, .array = array};
        if (stencil_ && random_.percent(30)) operand.attribute = random_mode(random_);
        if (stencil_ && random_.percent(40)) operand.edge = random_edge(random_, rank_, type);
        model_.operands.push_back(std::move(operand));
    }

    void drop_unread_boundaries() {
        for (size_t grid = 0; grid < model_.operands.size(); ++grid) {
            const auto reads = [&](const Phase& each) { return is_read(each.access[grid]); };
            if (std::ranges::none_of(model_.phases, reads)) model_.operands[grid].edge.reset();
        }
    }

    static bool is_read(Access access) { return access == Access::in || access == Access::inout; }

    /// Each phase writes a grid and reads one, and each grid appears in some phase.
    std::vector<Access> accesses(uint32_t number, uint32_t phases) {
        const size_t grids = model_.operands.size() - (profile_.alias ? 1 : 0);
        std::vector<Access> access(grids);
        for (size_t grid = 0; grid < grids; ++grid) {
            const bool absent = grid % phases != number && random_.percent(25);
            access[grid] =
                absent ? Access::none : random_.pick({Access::in, Access::out, Access::inout, Access::inout});
        }
        Access& written = access[number % grids];
        if (written != Access::out) written = Access::inout;
        if (profile_.alias) {
            written = random_.pick({Access::out, Access::out, Access::inout});
            access.push_back(Access::in);
        }
        if (std::ranges::none_of(access, is_read)) written = Access::inout;
        return access;
    }

    /// A read of one of the leaves in `sources`, which holds terms without offsets.
    Term cell_term(const std::vector<Term>& sources) {
        Term term = random_.pick(sources);
        term.weight = random_.word() | 1;
        if (!stencil_ || (!profile_.streams && random_.percent(10))) return term;
        for (const auto& [low, high] : reach_) {
            term.offset.push_back(random_.pick({low, high, 0, random_.between(low, high)}));
        }
        if (profile_.streams) {
            const auto& first = first_offsets_.try_emplace({term.grid, term.leaf}, term.offset).first->second;
            std::copy(first.begin(), first.end() - 1, term.offset.begin());
        }
        term.shifted = random_.percent(15);
        return term;
    }

    Term other_term() {
        using enum Term::Kind;
        const bool has_index = rank_ >= 1 && rank_ <= 4;
        Term term{.kind = value, .weight = random_.word() | 1, .leaf = random_.between(0U, 1U)};
        if (coordinates_) {
            term.kind = has_index ? random_.pick({index, index, shape, index64, iteration, iteration})
                                  : random_.pick({index64, iteration});
        }
        if (term.kind == index || term.kind == shape) term.leaf = random_.between(0U, rank_ - 1);
        return term;
    }

    /// The leaves that a phase can read in order to compute a `target`.
    [[nodiscard]] std::vector<Term> sources(const std::vector<Access>& access, Scalar target) const {
        std::vector<Term> found;
        for (uint32_t grid = 0; grid < access.size(); ++grid) {
            const auto leaves = model_.operands[grid].type.leaves();
            for (uint32_t leaf = 0; leaf < leaves.size() && is_read(access[grid]); ++leaf) {
                const Scalar scalar = leaves[leaf].scalar;
                const bool usable = size_of(target) == 8 ? scalar == target : size_of(scalar) < 8;
                if (usable) found.push_back({.grid = grid, .leaf = leaf});
            }
        }
        return found;
    }

    std::vector<Term> terms(const std::vector<Access>& access, Scalar target, bool composite) {
        const std::vector<Term> readable = sources(access, target);
        const bool copied = size_of(target) == 8;
        const uint32_t cells = readable.empty() ? 0 : (copied ? 1 : (composite ? 2 : profile_.terms));
        std::vector<Term> drawn;
        while (drawn.size() < cells) drawn.push_back(cell_term(readable));
        const uint32_t others = copied ? 0 : (coordinates_ ? 2 : 1);
        while (drawn.size() < cells + others) drawn.push_back(other_term());
        return drawn;
    }

    Phase phase(uint32_t number, uint32_t phases) {
        Phase drawn{.access = accesses(number, phases)};
        for (uint32_t grid = 0; grid < drawn.access.size(); ++grid) {
            if (drawn.access[grid] != Access::out && drawn.access[grid] != Access::inout) continue;
            const auto leaves = model_.operands[grid].type.leaves();
            const bool composite = leaves.size() > 1;
            for (uint32_t leaf = 0; leaf < leaves.size(); ++leaf) {
                // A leaf that is left alone must keep its value, or be zero in an `out`.
                if (composite && !profile_.streams && random_.percent(15)) continue;
                Store store{grid, leaf, terms(drawn.access, leaves[leaf].scalar, composite)};
                if (!store.terms.empty()) drawn.stores.push_back(std::move(store));
            }
        }
        return drawn;
    }

    Random& random_;
    const Profile& profile_;
    Shape least_;
    uint32_t rank_;
    bool stencil_;
    bool coordinates_;
    std::vector<std::pair<int32_t, int32_t>> reach_;  // The least and the greatest offset along each axis.
    std::map<std::pair<uint32_t, uint32_t>, std::vector<int32_t>> first_offsets_;  // By grid and leaf.
    Model model_;
};

}  // namespace

Edge random_edge(Random& random, size_t rank, const Type& type) {
    Edge edge{.modes = random_modes(random, rank)};
    for (const Leaf& leaf : type.leaves()) edge.fill.push_back(random_code(random, leaf.scalar));
    return edge;
}

Model random_model(Random& random, const Profile& profile) {
    return Drawer(random, profile).draw();
}

Schedule random_schedule(Random& random, Exchange exchange, bool thin) {
    // Fields stay at their defaults half of the time, since each of them rules out some calls.
    const auto maybe = [&](uint32_t usual, uint32_t other) { return random.percent(50) ? usual : other; };
    return {.exchange = exchange,
            .steps = exchange == Exchange::memory ? maybe(1, random.between(1U, 5U))
                                                  : random.between(1U, thin ? 3U : 5U),
            .width = random.pick({1U, 2U, 4U, 4U, 4U, 8U, 16U}),
            .height = maybe(1, random.pick({2U, 4U})),
            .lanes = random.pick({4U, 8U, 16U, 32U, 64U}),
            .rows = maybe(1, random.between(1U, 8U)),
            .strip = maybe(0, random.between(1U, 20U)),
            .unroll = maybe(1, random.between(2U, 3U)),
            .prefetch = maybe(0, random.between(1U, 2U)),
            .thin = thin ? 1U : 0U};
}

}  // namespace widegrid::test
