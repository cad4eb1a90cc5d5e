#include "algorithm.hpp"

namespace bench {

std::vector<Algorithm> histogram_algorithms() {
    return {};
}

}  // namespace bench
