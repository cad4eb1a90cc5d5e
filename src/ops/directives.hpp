// The # lines of the algorithms' WGSL files; see shader.hpp.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace widegrid::ops {

using Constants = std::map<std::string, int64_t, std::less<>>;

std::string expand_directives(std::string_view wgsl, Constants constants);

}  // namespace widegrid::ops
