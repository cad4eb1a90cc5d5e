#include "algorithm.hpp"

namespace bench {

std::vector<Algorithm> distance_algorithms() {
    return {};
}

}  // namespace bench
