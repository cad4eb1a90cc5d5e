#include "algorithm.hpp"

namespace bench {

std::vector<Algorithm> scan_algorithms() {
    return {};
}

}  // namespace bench
