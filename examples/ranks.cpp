// Heat on one grid over all ranks.
//
// usage: mpirun -n 4 example_ranks
#include <iostream>
#include <vector>
#include <widegrid/mpi.hpp>
#include <widegrid/widegrid.hpp>

namespace {

constexpr auto source = R"(
@kernel
fn heat(u: inout<f32>) {
    u += 0.25 * (u[-1, 0] + u[1, 0] + u[0, -1] + u[0, 1] - 4.0 * u[0, 0]);
})";

void diffuse(const widegrid::Device& gpu) {
    widegrid::Array u(gpu, {300, 200}, widegrid::Scalar::f32);
    const widegrid::Box own = widegrid::mpi::own_box(u);
    u.write(own, std::vector<float>(widegrid::cell_count(own.shape), 1));  // Each rank gives its own rows,
    u.write({{0, 0}, {1, 1}}, std::vector{4097.0F});                       // or all give the same.

    widegrid::Kernel(gpu, source)({{"u", u}}, {.steps = 6, .boundary = widegrid::Mode::wrap});

    const float across = u.read<float>({{299, 1}, {1, 1}}).front();
    const float total = widegrid::reduce(u, widegrid::Reduction::sum).read<float>().front();
    if (own.start[0] == 0) std::cout << across << ' ' << total << '\n';
}

}  // namespace

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int status = 0;
    try {
        const widegrid::Device gpu = widegrid::mpi::open_device(MPI_COMM_WORLD);
        widegrid::mpi::together(gpu, [&] { diffuse(gpu); });
    } catch (const widegrid::Error& error) {
        std::cerr << error.what() << '\n';
        status = 1;
    }
    MPI_Finalize();
    return status;
}
