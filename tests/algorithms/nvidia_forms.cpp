// The kernels that only NVIDIA's GPUs run, in the interpreter and mostly with small tiles.
#include <algorithm>
#include <limits>
#include <numeric>

#include <phasecl/algorithms.hpp>

#include "tests/algorithms/forms.hpp"

using namespace phasecl;
using namespace phasecl::algorithms;
using namespace algorithm_tests;
using corpus::input;
using corpus::scalar;

namespace {

constexpr Tiling small_tiles{32, 3};
constexpr int tile_count = 67;  // three batches of the look-back
constexpr int element_count = tile_count * small_tiles.size() - 5;

/// With words that an earlier launch left.
corpus::Operand used_mailboxes(int words) {
  return input(std::vector<std::uint64_t>(tile_count * words, 0x6'12345678), {tile_count, words});
}

}  // namespace

TEST_CASE("NVIDIA's scan and reduce look back in order") {
  const auto x = random_maps(element_count);
  std::vector<Affine> y(x.size());
  std::exclusive_scan(x.begin(), x.end(), y.begin(), unchanged, Then{});
  check_nvidia_form(scan_in_one_pass<false, Affine>(Then{}, ScanKind::exclusive, small_tiles),
                    {input(x), exactly(y), scalar(unchanged), used_mailboxes(3), scalar(7U)});
  check_nvidia_form(reduce_in_one_pass<Affine>(Then{}, small_tiles),
                    {input(x), exactly(std::vector{Then{}(y.back(), x.back())}), scalar(unchanged),
                     used_mailboxes(3), scalar(7U)});
}

TEST_CASE("NVIDIA's copy_if keeps the order") {
  const auto x = random_integers<int>(element_count);
  std::vector<int> y(x.size());
  const Count kept =
      std::ranges::copy_if(x, y.begin(), [](int v) { return v > 0; }).out - y.begin();
  check_nvidia_form(
      copy_if_in_one_pass<int>([](auto v) { return v > 0; }, small_tiles),
      {input(x), exactly(y), exactly(std::vector{kept}), used_mailboxes(2), scalar(7U)});
}

TEST_CASE("NVIDIA's sort counts all digits at once, and moves keys stably by one") {
  constexpr Tiling tiling{256, 2};
  constexpr int tiles = 4, rows = 4 + tiles;
  const auto keys = random_integers<unsigned>(tiles * tiling.size() - 77);
  std::vector<unsigned> board(rows * 256);
  for (int pass = 0; pass < 4; ++pass) {
    for (const unsigned key : keys) ++board[pass * 256 + (key >> 8 * pass & 255)];
    board[pass * 256 + 255] += 77;
  }
  check_nvidia_form(count_all_digits<unsigned, unsigned>(tiling, 3),
                    {input(keys), exactly(board, {rows, 256})});

  for (const unsigned shift : {0, 8}) {
    auto moved = keys;
    std::ranges::stable_sort(moved, {}, [&](unsigned key) { return key >> shift & 255; });
    check_nvidia_form(move_looking_back<unsigned, unsigned, unsigned>(tiling, true),
                      {input(keys), exactly(moved), input(keys), exactly(moved),
                       input(board, {rows, 256}), scalar(shift)});
    std::fill(board.begin() + 4 * 256, board.end(), 0xabc3);  // as the first pass leaves them
  }
}

TEST_CASE("the tensor cores' product keeps the low bits, and finds infinite and tiny factors") {
  constexpr int m = 40, k = 19, n = 30;
  // These need 15 bits, and their sums are exact.
  auto a = corpus::random_values<float>(m * k, -30'000, 30'000);
  auto b = corpus::random_values<float>(k * n, -9, 9);
  std::vector<float> c(m * n);
  for (int at = 0; at < m * n; ++at) {
    for (int j = 0; j < k; ++j) c[at] += a[at / n * k + j] * b[j * n + at % n];
  }
  const auto check = [&](const corpus::Operand& result, std::uint64_t redo) {
    check_nvidia_form(gemm_tensor({16, 32}, {}),
                      {input(a, {m, k}), input(b, {k, n}), result,
                       exactly(std::vector{redo}, {1, 1}), scalar(std::uint64_t{7})});
  };
  check(exactly(c, {m, n}), 0);
  for (const float spoiler : {std::numeric_limits<float>::infinity(), 0x1p-100F}) {
    for (float* element : {&a.back(), &b.back()}) {
      const float old = std::exchange(*element, spoiler);
      check(input(c, {m, n}), 7);
      *element = old;
    }
  }
}

TEST_CASE("NVIDIA's kernels are proved as they are tuned") {
  constexpr Target nvidia = Target::nvidia;
  const Tiling stream = tuning::stream(nvidia, 4, size_limit);
  for (const AnyKernel& tuned : std::initializer_list<AnyKernel>{
           reduce_tiles<float>({}, tuning::sum(nvidia)),
           reduce_in_one_pass<unsigned>({}, tuning::one_pass_reduce(4, true)),
           reduce_in_one_pass<Affine>(Then{}, tuning::one_pass_reduce(sizeof(Affine), false)),
           scan_in_one_pass<true, unsigned>({}, ScanKind::inclusive, stream),
           copy_if_in_one_pass<int>([](auto v) { return v > 0; }, stream),
           count_bytes(tuning::histogram(nvidia)),
           count_all_digits<double, std::int64_t>(tuning::digit_count_step, 1000),
           move_looking_back<float, unsigned, unsigned>(tuning::sort(nvidia, 4, size_limit), false),
           move_looking_back<double, int, std::int64_t>(tuning::sort(nvidia, 12, size_limit), true),
           gemm_tensor(tuning::tensor_gemm, {true, true}),
           gemm_tensor(tuning::tensor_gemm, {true, false}),
           gemm_tensor(tuning::tensor_gemm, {false, true})}) {
    const Report report = verify(tuned, nvidia);
    CHECK_MESSAGE(report.verdict == Verdict::proved, report.text());
  }
}
