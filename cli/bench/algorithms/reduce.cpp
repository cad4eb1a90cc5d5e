#include "algorithm.hpp"

namespace bench {

std::vector<Algorithm> reduce_algorithms() {
    return {};
}

}  // namespace bench
