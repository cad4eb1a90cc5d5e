#include "algorithm.hpp"

namespace bench {

std::vector<Algorithm> filter_algorithms() {
    return {};
}

}  // namespace bench
