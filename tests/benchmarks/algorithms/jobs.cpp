#include "jobs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bench {
namespace {

enum class Data : std::uint8_t { random, sorted, constant, skewed };

/// SplitMix64's output function.
std::uint64_t mix(std::uint64_t z) {
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

template <class T>
std::vector<T> integers(std::size_t size, Data data) {
  std::vector<T> values(size, T(0xabababab));
  for (std::size_t k = 0; k < size && data != Data::constant; ++k) {
    const std::uint64_t bits = mix(k + 1);
    if (data == Data::random) values[k] = T(bits);
    if (data == Data::sorted) values[k] = T((k << 8 * sizeof(T)) / size);
    if (data == Data::skewed) values[k] = T(bits & mix(bits) & mix(~bits) & bits >> 32);
  }
  return values;
}

Matrix random_matrix(std::size_t rows, std::size_t columns, std::uint64_t seed) {
  Matrix matrix{rows, columns, std::vector<float>(rows * columns)};
  seed <<= 40;
  for (float& element : matrix.elements) element = float(std::int32_t(mix(++seed))) * 0x1p-31F;
  return matrix;
}

/// `start(library, input)` gives a trial, and `is_right(input, output)` judges it.
template <class Make, class Start, class Check>
std::function<Job::Starter()> checked(Make make_input, Start start, Check is_right) {
  return [=] {
    return [=, input = make_input()](Library& library) {
      const auto trial = std::invoke(start, library, input);
      return CheckedTrial{trial.run, trial.reset,
                          [=, &input] { return is_right(input, trial.output()); }};
    };
  };
}

bool is_sum(const Words& x, const Words& sum) {
  return sum == Words{std::reduce(x.begin(), x.end())};
}

bool is_scan(const Words& x, Words y) {
  std::adjacent_difference(y.begin(), y.end(), y.begin());
  return x == y;
}

bool is_filtered(Words x, const Words& y) {
  std::erase_if(x, [](Word v) { return v <= keep_above; });
  return x == y;
}

bool is_histogram(const Bytes& bytes, Words counts) {
  for (const std::uint8_t byte : bytes) --counts.at(byte);
  return counts == Words(256);
}

bool is_sorted_copy(const Words& x, const Words& y) {
  const auto digest = [](const Words& words) {
    return std::transform_reduce(words.begin(), words.end(), words.size(), std::plus{}, mix);
  };
  return std::ranges::is_sorted(y) && digest(x) == digest(y);
}

bool is_transpose(const Matrix& a, const std::vector<float>& at) {
  constexpr std::size_t band = 16;  // rows that share cache lines of `at`
  for (std::size_t top = 0; top < a.rows; top += band) {
    for (std::size_t x = 0; x < a.columns; ++x) {
      for (std::size_t y = top; y < std::min(top + band, a.rows); ++y) {
        if (at[x * a.rows + y] != a.elements[y * a.columns + x]) return false;
      }
    }
  }
  return true;
}

/// Whether a sample of `c` errs no more than plain sums of floats do, give or take chance.
bool is_product(const std::pair<Matrix, Matrix>& factors, const std::vector<float>& c) {
  const auto& [a, b] = factors;
  double error = 0, plain_error = 0;
  for (std::uint64_t sample = 0; sample < 2000; ++sample) {
    const std::size_t at = mix(sample) % c.size();
    double exact = 0;
    float plain = 0;
    for (std::size_t k = 0; k < a.columns; ++k) {
      const float left = a.elements[at / b.columns * a.columns + k];
      const float right = b.elements[k * b.columns + at % b.columns];
      exact += double(left) * right;
      plain += left * right;
    }
    error += std::abs(c[at] - exact);
    plain_error += std::abs(plain - exact);
  }
  return error <= 1.2 * plain_error;
}

std::string describe(std::size_t size, Data data) {
  static constexpr const char* names[] = {"random", "sorted", "constant", "skewed"};
  return fmt::format("{} {}", size, names[int(data)]);
}

Job histogram_job(std::size_t size, Data data) {
  const auto bytes = [=] { return integers<std::uint8_t>(size, data); };
  return {"histogram", describe(size, data), 1e-9 * double(size), "B",
          checked(bytes, &Library::histogram, is_histogram)};
}

void add_stream_jobs(std::vector<Job>& jobs, std::size_t size, Data data) {
  const auto add = [&](const char* name, double work, const char* unit, auto start, auto check) {
    jobs.push_back({name, describe(size, data), 1e-9 * work * double(size), unit,
                    checked([=] { return integers<Word>(size, data); }, start, check)});
  };
  add("reduce", 4, "B", &Library::reduce, is_sum);
  add("scan", 8, "B", &Library::inclusive_scan, is_scan);
  add("copy_if", 6, "B", &Library::copy_if, is_filtered);
  add("sort", 1, "key", &Library::sort, is_sorted_copy);
}

Job transpose_job(std::size_t rows, std::size_t columns) {
  return {
      "transpose", fmt::format("{} x {}", rows, columns), 8e-9 * double(rows * columns), "B",
      checked([=] { return random_matrix(rows, columns, 1); }, &Library::transpose, is_transpose)};
}

Job gemm_job(std::size_t m, std::size_t k, std::size_t n) {
  const auto factors = [=] { return std::pair(random_matrix(m, k, 1), random_matrix(k, n, 2)); };
  const auto start = [](Library& library, const std::pair<Matrix, Matrix>& input) {
    return library.gemm(input.first, input.second);
  };
  return {"gemm", fmt::format("{} x {} x {}", m, k, n), 2e-9 * double(m * k * n), "FLOP",
          checked(factors, start, is_product)};
}

std::size_t full_side(bool on_gpu) { return on_gpu ? 16384 : 4096; }

}  // namespace

Job full_size_copy(bool on_gpu) {
  const std::size_t size = full_side(on_gpu) * full_side(on_gpu);
  const auto words = [=] { return integers<Word>(size, Data::random); };
  return {"copy", describe(size, Data::random), 8e-9 * double(size), "B",
          checked(words, &Library::copy, std::equal_to{})};
}

std::vector<Job> full_size_jobs(bool on_gpu) {
  const std::size_t side = full_side(on_gpu), size = side * side;
  std::vector<Job> jobs;
  add_stream_jobs(jobs, size, Data::random);
  for (const Data data : {Data::random, Data::constant})
    jobs.push_back(histogram_job(4 * size, data));
  jobs.push_back(transpose_job(side, side));
  jobs.push_back(gemm_job(side / 4, side / 4, side / 4));
  return jobs;
}

std::vector<Job> varied_jobs() {
  std::vector<Job> jobs;
  const auto add = [&](std::size_t size, Data data) {
    add_stream_jobs(jobs, size, data);
    jobs.push_back(histogram_job(size, data));
  };
  for (const std::size_t size : {1'000, 100'000, 10'000'000}) add(size, Data::random);
  for (const Data data : {Data::sorted, Data::constant, Data::skewed}) add(1'000'000, data);
  for (const std::size_t side : {32, 316, 3162}) jobs.push_back(transpose_job(side, side));
  for (const std::size_t side : {32, 316, 1001}) jobs.push_back(gemm_job(side, side, side));
  jobs.insert(jobs.end(),
              {transpose_job(37, 4099), transpose_job(1, 100'000), transpose_job(100'000, 1),
               gemm_job(1000, 37, 4099), gemm_job(1000, 4099, 37), gemm_job(1, 1000, 4099),
               gemm_job(4099, 1000, 1)});
  std::ranges::stable_sort(jobs, {}, &Job::algorithm);
  return jobs;
}

std::vector<Job> first_call_jobs() {
  std::vector<Job> jobs;
  add_stream_jobs(jobs, 1'000'000, Data::random);
  jobs.insert(jobs.end(), {histogram_job(1'000'000, Data::random), transpose_job(1000, 1000),
                           gemm_job(1024, 1024, 1024)});
  return jobs;
}

}  // namespace bench
