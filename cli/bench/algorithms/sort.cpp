#include "algorithm.hpp"

namespace bench {

std::vector<Algorithm> sort_algorithms() {
    return {};
}

}  // namespace bench
