// usage: heat KERNEL INPUT STEPS BINDING_SIZE OUTPUT
#include <fstream>
#include <sstream>
#include <string>
#include <vector>
#include <widegrid/widegrid.hpp>

int main(int argc, char** argv) {
    const std::vector<std::string> args(argv + 1, argv + argc);
    std::stringstream source;
    source << std::ifstream(args.at(0)).rdbuf();

    const widegrid::Device gpu({.limit = {{"maxStorageBufferBindingSize", std::stoull(args.at(3))}}});
    const auto u = widegrid::load<float>(gpu, args.at(1));
    widegrid::Kernel(gpu, source.str())({{"u", u}}, {.steps = std::stoull(args.at(2))});
    widegrid::save(u, args.at(4));
}
