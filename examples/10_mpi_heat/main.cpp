// Usage: mpiexec -n RANKS heat [OUTPUT]. Each rank solves a strip of rows on a device of its own.
#include <mpi.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <heat_kernels.hpp>
#include <iostream>
#include <vector>

namespace {

constexpr int rows = 101;  // without the plate's two edge rows
constexpr int columns = 130;
constexpr int steps = 200;

using Strip = phasecl::Buffer<float, 2>;

std::vector<float> initial_plate() {
  std::vector<float> plate((rows + 2) * std::size_t{columns});
  for (std::size_t k = 0; k < plate.size(); ++k)
    plate[k] = k < columns ? 100.0f : float(k * 7 % 23);
  return plate;
}

std::vector<float> solve_on_host() {
  std::vector<float> u = initial_plate(), next = u;
  for (int step = 0; step < steps; ++step, u.swap(next)) {
    for (int y = 1; y <= rows; ++y) {
      for (int k = y * columns + 1; k < (y + 1) * columns - 1; ++k) {
        next[k] = 0.25f * (u[k - columns] + u[k + columns] + u[k - 1] + u[k + 1]);
      }
    }
  }
  return u;
}

/// The ranks of one machine take turns among the devices like its default one.
cl::CommandQueue queue_of_this_rank() {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int rank = 0;
  MPI_Comm_rank(machine, &rank);
  MPI_Comm_free(&machine);

  const cl::Device preferred = phasecl::default_queue().getInfo<CL_QUEUE_DEVICE>();
  std::vector<cl::Device> devices = phasecl::all_devices();
  std::erase_if(devices, [&](const cl::Device& device) {
    return device.getInfo<CL_DEVICE_NAME>() != preferred.getInfo<CL_DEVICE_NAME>();
  });
  return phasecl::make_queue(devices[rank % devices.size()]);
}

/// Sends one row to rank `to`, and fills a halo row from rank `from`.
void pass_row(const Strip& u, std::size_t row, int to, std::size_t halo, int from) {
  std::vector<float> cells(columns);
  if (to != MPI_PROC_NULL) u.read_part(row * columns, cells);
  MPI_Sendrecv_replace(
      cells.data(), columns, MPI_FLOAT, to, 0, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (from != MPI_PROC_NULL) u.write_part(halo * columns, cells);
}

/// The whole plate, on rank 0.
std::vector<float> solve(int rank, int ranks) {
  if (ranks > rows) throw std::runtime_error("there are more ranks than rows");
  std::vector<int> starts, counts;  // of each rank's own cells in the plate
  for (int r = 0; r < ranks; ++r) {
    starts.push_back((1 + r * rows / ranks) * columns);
    counts.push_back(((r + 1) * rows / ranks - r * rows / ranks) * columns);
  }
  const int own_rows = counts[rank] / columns;
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;

  std::vector<float> plate = initial_plate();
  const auto with_halos =
      std::span(plate).subspan(starts[rank] - columns, counts[rank] + 2 * columns);
  const cl::CommandQueue queue = queue_of_this_rank();
  Strip u(queue, with_halos, phasecl::shape(own_rows + 2, columns));
  Strip next(queue, with_halos, phasecl::shape(own_rows + 2, columns));

  const heat_kernels::heat_step heat_step(queue);
  for (int step = 0; step < steps; ++step) {
    heat_step(u, next);
    std::swap(u, next);
    pass_row(u, 1, above, own_rows + 1, below);
    pass_row(u, own_rows, below, 0, above);
  }

  MPI_Gatherv(
      u.read().data() + columns, counts[rank], MPI_FLOAT, plate.data(), counts.data(),
      starts.data(), MPI_FLOAT, 0, MPI_COMM_WORLD);
  return plate;
}

void check_and_save(const std::vector<float>& plate, const char* path) {
  const auto is_close = [](float a, float b) { return std::abs(a - b) < 1e-3f; };
  if (!std::equal(plate.begin(), plate.end(), solve_on_host().begin(), is_close)) {
    throw std::runtime_error("the result is WRONG");
  }
  std::cout << steps << " steps: correct\n";
  if (path == nullptr) return;
  std::ofstream out(path, std::ios::binary);
  out.write(
      reinterpret_cast<const char*>(plate.data()), std::streamsize(plate.size() * sizeof(float)));
  if (!out.flush()) throw std::runtime_error(std::string("cannot write ") + path);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    const std::vector<float> plate = solve(rank, ranks);
    if (rank == 0) check_and_save(plate, argv[1]);
  } catch (const std::exception& error) {
    std::cerr << "heat: " << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
