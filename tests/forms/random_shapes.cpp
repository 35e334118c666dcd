// Random kernels made of the shapes that the loop form and its vectors rewrite, free of races by
// construction. PHASECL_SHAPES=n runs n of them.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <random>
#include <set>

#include "tests/corpus/device.hpp"
#include "tests/forms/both_forms.hpp"

namespace forms {
namespace {

/// Operands are named before they are used, so that every compiler draws them in one order.
template <class T, class Input>
class Shapes {
 public:
  Shapes(std::minstd_rand& random, Group& g, Input x)
      : random_(random),
        g_(g),
        x_(x),
        size_(g.size()),
        row_(g.local<T>("row", 2 * size_, fill(1))),
        tile_(g.local<T>("tile", g.size(1) + 2, g.size(0) + 2, fill(2))),
        own_(g.per_item<T>("own", 3)),
        few_(g.per_item_array<T>("few", 3, 4)) {}

  void steps(int depth) {
    for (int count = pick(2, 3); count > 0; --count) {
      switch (pick(0, depth > 0 ? 6 : 3)) {
        case 0: g_.phase([&](Item i) { write(i); }); break;
        case 1: g_.phase([&](Item i) { refill(i); }); break;
        case 4: counted(halving(1 << pick(0, 3)), [&] { steps(depth - 1); }); break;
        case 5: counted(range(x_.size() % 4), [&] { steps(depth - 1); }); break;
        default: g_.phase([&](Item i) { statements(i, 2); });
      }
    }
  }

  Value<T> result(const Item& i) {
    return let(cast<T>(own_ + few_[1] + row_[i] + row_[size_ + i] + tile_(i.y + 1, i.x)));
  }

 private:
  int pick(int low, int high) { return low + int(random_() % (high - low + 1)); }

  void counted(auto steps, const std::function<void()>& body) {
    loop(steps, [&](Value<Index> k) {
      counters_.push_back(k);
      body();
      counters_.pop_back();
    });
  }

  Value<Index> offset() {
    if (counters_.empty() || pick(0, 1) == 0) return let(cast<Index>(pick(0, 20)));
    return counters_[pick(0, int(counters_.size()) - 1)];
  }

  Value<Index> index(const Item& i) {
    const Value<Index> c = offset();
    switch (pick(0, 12)) {
      case 0: return let(i + c);
      case 1: return let(i - c);
      case 2: return let(i ^ (1 << pick(0, 5)));
      case 3: return let((i + c) % size_);
      case 4: return let(i / pick(2, 16) + c);
      case 5: return let(i % (1 << pick(1, 5)));
      case 6: return let(pick(2, 3) * i + c);
      case 7: return let(size_ - 1 - i);
      case 8: return let(clamp(i.global() - c, 0, x_.size() - 1));
      case 9: return let(i.global() + c - 2);
      case 10: return let(cast<Index>(cast<int>(own_) & 31));
      case 11: return let(c % 2 * size_ + i);
      default: return let(i.x);
    }
  }

  Value<bool> condition(const Item& i, int depth = 1) {
    const int choice = pick(0, depth > 0 ? 8 : 6);
    if (choice > 6) {
      const Value<bool> a = condition(i, 0);
      const Value<bool> b = condition(i, 0);
      return choice == 7 ? let(a && b) : let(a || !b);
    }
    if (choice > 4) return let(own_ < value(i, 0));
    const Value<Index> k = index(i);
    switch (choice) {
      case 0: return let(k < x_.size());
      case 1: return let(k == offset());
      case 2: return let(k != offset());
      case 3: return let(k >= offset());
      default: return let(k < pick(1, size_));
    }
  }

  Value<T> value(const Item& i, int depth) {
    const int choice = pick(0, depth > 0 ? 10 : 5);
    if (choice == 0) return let(few_[pick(0, 2)]);
    if (choice == 1 && may_read_) {
      const int down = pick(0, 2);
      return let(tile_(i.y + down, i.x + pick(0, 2)));
    }
    if (choice <= 5) {
      const Value<Index> k = index(i);
      if (choice == 2) return let(cast<T>(k));
      return choice == 3 || !may_read_ ? let(x_.at_or(k, 5)) : let(row_.at_or(k, 6));
    }
    const Value<T> a = value(i, depth - 1);
    const Value<T> b = value(i, depth - 1);
    switch (choice) {
      case 6: return let(cast<T>(a - b));
      case 7: return let(cast<T>(max(a, b)));
      case 8: return let(cast<T>(select(condition(i), a, b)));
      case 9: return let(cast<T>(select(b > 0, a / b, a)));
      default: return let(cast<T>(a * 3 + b));
    }
  }

  void statements(const Item& i, int depth) {
    const std::function<void()> nested = [&] { statements(i, depth - 1); };
    for (int count = pick(1, 2); count > 0; --count) {
      switch (pick(0, depth > 0 ? 9 : 2)) {
        case 0: {
          const Value<T> v = value(i, 1);
          few_[pick(0, 2)] = v;
          break;
        }
        case 3:
        case 4: when(condition(i), nested); break;
        case 5: when(condition(i), nested, nested); break;
        case 6: counted(range(pick(0, 1) == 0 ? 3 : 40), nested); break;
        case 7: counted(range(i, min(x_.size(), 5 * size_), size_), nested); break;
        case 8: {
          auto left = var<int>(cast<int>(own_) & 3);
          loop_while([&] { return left > 0; },
                     [&] {
                       own_ = cast<T>(own_ + value(i, 0));
                       left -= 1;
                     });
          break;
        }
        default: own_ = cast<T>(own_ + value(i, 2));
      }
    }
  }

  /// Each item stores to a cell of its own.
  void write(const Item& i) {
    may_read_ = false;
    const Value<T> v = value(i, 1);
    const int c = pick(0, size_);
    const std::array cells{let(i + c), let(2 * i + c % 2), let((i + c) % size_), let(size_ - i),
                           let(i ^ 1)};
    when(
        condition(i), [&] { row_[cells[pick(0, 4)]] = v; },
        [&] { tile_(i.y + 1, i.x + c % 3) = v; });
    may_read_ = true;
  }

  void refill(const Item& i) {
    const int width = g_.size(0) + 2;
    loop(range(i, width * (g_.size(1) + 2), size_), [&](auto k) {
      tile_(k / width, k % width) = x_.at_or(g_.id() * g_.size(0) + k % width + k / width - 1, 0);
    });
  }

  std::minstd_rand& random_;
  Group& g_;
  Input x_;
  int size_;
  Local<T, 1> row_;
  Local<T, 2> tile_;
  PerItem<T> own_;
  PerItemArray<T, 1> few_;
  std::vector<Value<Index>> counters_;
  bool may_read_ = true;
};

/// Whether the kernel was proved, and so compared.
template <class T>
bool agrees_with_interpreter(unsigned seed, std::set<std::string>& passes) {
  constexpr std::array<int, 2> sizes[] = {{16, 1},  {64, 1}, {50, 1}, {256, 1},
                                          {320, 1}, {8, 8},  {16, 4}, {6, 3}};
  std::minstd_rand random(seed);
  random.discard(3);
  const auto [width, height] = sizes[seed % std::size(sizes)];
  const auto made = kernel(
      "shapes", in<T>("x"), out<T, 2>("y"), out<T, 2>("turned"), inout<int>("bins"),
      [&, width = width, height = height](Group& g, auto x, auto y, auto turned, auto bins) {
        g.launch(groups(4), items(width, height));
        g.require(x.size() >= 1 && y.extent(0) == 4 && y.extent(1) == g.size());
        g.require(turned.extent(0) == 4 * width && turned.extent(1) == height && bins.size() == 16);
        Shapes<T, decltype(x)> shapes(random, g, x);
        shapes.steps(2);
        g.phase([&](Item i) {
          const Value<T> result = shapes.result(i);
          y(g.id(), i) = result;
          if (seed % 2 == 0) atomic_add(bins[cast<int>(result) & 15], cast<int>(i));
          if (height > 1) turned(i.global(), i.y) = result;
        });
      });
  const ir::Kernel& ir = made.ir();
  const Report report = verify(made, Target::cpu);
  if (report.verdict != Verdict::proved) return false;
  const corpus::Problem problem{
      corpus::input(corpus::random_values<T>(3 * width + 23 + seed % 4, -9, 90, seed)),
      corpus::input(std::vector<T>(4 * width * height), {4, width * height}),
      corpus::input(std::vector<T>(4 * width * height), {4 * width, height}),
      corpus::input(std::vector<int>(16))};
  verifier::Launch launch = corpus::launch_of(ir, problem);
  launch.step_limit = 1'000'000;
  const verifier::Outcome outcome = verifier::interpret(ir, launch);
  if (outcome.end == verifier::Outcome::End::out_of_steps) return false;
  REQUIRE(corpus::first_fault(ir, outcome) == "");
  for (const PassNote& note : report.passes) passes.insert(note.pass);
  const AnyLauncher run = corpus::build(default_queue(), ir, {.form = Target::cpu});
  const bool agrees = corpus::run(run, ir, problem) == corpus::results_of(ir, problem, outcome);
  CHECK_MESSAGE(agrees, "seed ", seed, "\n", run.form().source);
  return true;
}

}  // namespace

TEST_CASE("the loop form of random tiles, guards and exchanges agrees with the interpreter") {
  const char* wanted = std::getenv("PHASECL_SHAPES");
  const int count = wanted != nullptr ? std::stoi(wanted) : 8;
  int compared = 0;
  std::set<std::string> passes;
  for (int seed = 1; seed <= count; ++seed) {
    compared += seed % 4 == 0 ? agrees_with_interpreter<std::uint8_t>(seed, passes)
                              : agrees_with_interpreter<int>(seed, passes);
  }
  MESSAGE("compared ", compared, " of ", count);
  CHECK(2 * compared >= count);
  // The smaller groups of the other random kernels never reach these.
  CHECK(passes.contains("tally_privately"));
  CHECK(passes.contains("store_along_rows"));
}

}  // namespace forms
