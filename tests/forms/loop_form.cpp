// Each pass of the loop form must act where it should, and keep the meaning.
#include <algorithm>
#include <numeric>
#include <random>

#include <phasecl/ir/evaluate.hpp>

#include "codegen/tools/simplify.hpp"
#include "ir/build.hpp"
#include "ir/walk.hpp"
#include "tests/corpus/corpus.hpp"
#include "tests/forms/both_forms.hpp"
#include "verify/recheck.hpp"

namespace forms {
namespace {

bool has_note(const Report& report, const std::string& pass) {
  return std::any_of(report.passes.begin(), report.passes.end(),
                     [&](const PassNote& note) { return note.pass == pass; });
}

}  // namespace

TEST_CASE("each pass of the loop form acts on the kernels that it is for") {
  const std::pair<const char*, const char*> expected[] = {
      {"n_body", "split_into_scalars"},         {"normalise_rows", "fuse_phases"},
      {"stencil_2d", "join_shared_loops"},      {"stencil_2d", "nest_by_period"},
      {"sum_sequential", "unroll_loops"},       {"sum_folding", "follow_variables"},
      {"product_naive", "sink_item_loops"},     {"product_tiled", "copy_for_whole_tiles"},
      {"histogram_global", "tally_privately"},  {"transpose_naive_flat", "store_along_rows"},
      {"queue_append", "combine_atomics"},      {"softmax", "spell_out_vectors"},
      {"histogram_local", "drop_local_atomics"}};
  for (const auto& [name, pass] : expected) {
    const codegen::Lowered lowered = codegen::lower(corpus::entry(name).kernel, Target::cpu);
    const std::string which = fmt::format("{} on {}", pass, name);
    CHECK_MESSAGE(has_note(lowered.report, pass), which);
    CHECK_MESSAGE(occurrences(lowered.report.text(), "is proved again") == 1, which);
    const std::string text =
        codegen::print_opencl(lowered.kernel, lowered.report, Target::cpu).text;
    CHECK(occurrences(text, "barrier(") == 0);
    CHECK(occurrences(text, "__local") == 0);
  }
}

TEST_CASE("the re-check sees vector code leave a buffer") {
  ir::Kernel broken = codegen::lower(corpus::entry("stencil_1d").kernel, Target::cpu).kernel;
  ir::rewrite(broken.body, [&](const ir::Expr& e) {
    if (e->op != ir::Op::read_run || e->symbol >= broken.parameter_count) return e;
    return ir::with_operands(e, {ir::binary(ir::Op::add, e->operands[0], ir::index_constant(1))});
  });
  logic::Solver solver;
  verifier::Summary summary = verifier::summarise(broken, solver);
  const std::optional<Fault> fault = verifier::check_operations(summary).fault;
  CHECK((fault && fault->kind == FaultKind::bounds));
}

TEST_CASE("simplifying an index keeps its value") {
  using ir::Op;
  ir::Kernel kernel;
  kernel.items = {24, 5, 1};
  const codegen::Ranges ranges(kernel);
  std::minstd_rand random(7);
  const auto number = [&](int low, int high) { return low + int(random() % (high - low + 1)); };
  const auto expression = [&](const auto& self, int depth) -> ir::Expr {
    if (depth == 0)
      return number(0, 2) == 0 ? ir::index_constant(number(-40, 40))
                               : ir::item_id(kernel, number(0, 1));
    const ir::Expr left = self(self, depth - 1);
    const Op with_constant[] = {Op::multiply, Op::divide, Op::remainder, Op::bit_and, Op::bit_xor};
    const Op with_any[] = {Op::add, Op::add, Op::subtract, Op::min, Op::max};
    const int choice = number(0, 11);
    if (choice < 5) {
      const int power = 1 << number(0, 6);
      const int values[] = {power, power, 2 * power - 1, number(1, 50), choice < 3 ? 24 : -power};
      return ir::binary(with_constant[choice], left, ir::index_constant(values[number(0, 4)]));
    }
    if (choice == 5) return ir::binary(Op::shift_right, left, ir::index_constant(number(0, 6)));
    const ir::Expr right = self(self, number(0, depth - 1));
    if (choice < 11) return ir::binary(with_any[choice - 6], left, right);
    return ir::select(ir::binary(Op(int(Op::less) + number(0, 3)), left, right), right, left);
  };
  int changed = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const ir::Expr before = expression(expression, 3);
    const ir::Expr after = simplify(before, ranges);
    changed += after != before;
    const int id[] = {number(0, 23), number(0, 4)};
    const auto value = [&](const ir::Expr& e) {
      return ir::evaluate(e,
                          [&](const ir::Node& node, int) { return ir::Number{id[node.integer]}; })
          ->integer;
    };
    REQUIRE(value(after) == value(before));
    REQUIRE(ranges.of(before).low <= value(before));
    REQUIRE(ranges.of(before).high >= value(before));
  }
  CHECK(changed > 1000);
}

TEST_CASE("int arithmetic on ids becomes Index arithmetic only where it cannot wrap") {
  const auto hashed =
      kernel("hashed", out<int>("y"), value<int>("n"), [](Group& g, auto y, auto n) {
        g.launch(groups(ceil_div(n, 64)), items(64));
        g.require(y.size() == n);
        g.phase([&](Item i) {
          const auto k = let(cast<int>(i.global()));
          const auto wraps = let(k * (1 << 30));
          when(k < n, [&] { y[n - 1 - k] = select(wraps < 0, -k, k); });
        });
      });
  const Report report = proved(hashed, Target::cpu).report;
  CHECK(has_note(report, "use_indices"));
  CHECK(has_note(report, "sink_item_loops"));
  const Buffer<int> y(default_queue(), 70);
  jit(hashed, default_queue(), {.form = Target::cpu})(y, 70);
  std::vector<int> expected(70);
  for (int k = 0; k < 70; ++k) expected[69 - k] = k % 4 >= 2 ? -k : k;
  CHECK(y.read() == expected);
}

TEST_CASE("a ring too long to unroll has its last item split off") {
  const auto ring = kernel("long_ring", inout<int>("x"), [](Group& g, auto x) {
    g.launch(groups(1), items(1000));
    g.require(x.size() == 1000);
    auto cells = g.local<int>("cells", 1000);
    g.phase([&](Item i) { cells[i] = x[i]; });
    g.phase([&](Item i) { x[i] = cells[(i + 1) % 1000]; });
  });
  CHECK(has_note(proved(ring, Target::cpu).report, "peel_edges"));
  std::vector<int> values(1000);
  std::iota(values.begin(), values.end(), 0);
  const Buffer x(default_queue(), values);
  jit(ring, default_queue(), {.form = Target::cpu})(x);
  std::rotate(values.begin(), values.begin() + 1, values.end());
  CHECK(x.read() == values);
}

TEST_CASE("per-item arrays larger than any stack run from scratch memory") {
  static constexpr int length = 20'000;
  const auto deep = kernel("deep", out<int, 2>("y"), [](Group& g, auto y) {
    g.launch(groups(2, y.extent(0)), items(256));
    g.require(y.extent(1) == 512);
    auto own = g.per_item_array<int>("own", length, 1);
    auto passed = g.local<int>("passed", 256);
    g.phase([&](Item i) {
      own[i * 70] = cast<int>(g.id(1));
      passed[i] = cast<int>(i);
    });
    g.phase([&](Item i) {
      auto sum = var<int>(passed[255 - i]);
      loop(range(length), [&](auto k) { sum += own[k]; });
      y(g.id(1), i.global()) = sum;
    });
  });
  const Buffer<int, 2> y(default_queue(), shape(3, 512));
  const auto run = jit(deep, default_queue(), {.form = Target::cpu});
  CHECK(run.form().scratch_bytes >= sizeof(int) * 256 * length);
  run(y);
  std::vector<int> expected;
  for (int k = 0; k < 3 * 512; ++k) expected.push_back(length - 1 + k / 512 + 255 - k % 256);
  CHECK(y.read() == expected);
}

}  // namespace forms
