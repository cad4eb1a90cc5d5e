#include "algorithm.hpp"

namespace bench {

std::vector<Algorithm> rearrange_algorithms() {
    return {};
}

}  // namespace bench
