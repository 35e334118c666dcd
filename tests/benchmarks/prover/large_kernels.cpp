#include "tests/benchmarks/prover/large_kernels.hpp"

#include <phasecl/phasecl.hpp>

namespace bench {

using namespace phasecl;

namespace {

/// An item for each element of `x`, and `outputs` elements of `y` for each.
template <class Body>
ir::Kernel large(const char* name, int outputs, Body body) {
  return kernel(name, in<float>("x"), inout<float>("y"),
                [&](Group& g, auto x, auto y) {
                  g.launch(groups(ceil_div(x.size(), 64)), items(64));
                  g.require(y.size() == x.size() * outputs);
                  body(g, x, y);
                })
      .ir();
}

ir::Kernel phases_exchanging(int phases) {
  return large("phases_exchanging", 1, [&](Group& g, auto x, auto y) {
    auto ring = g.local<float>("ring", 64);
    auto own = g.per_item<float>("own", 0);
    for (int k = 1; k <= phases / 2; ++k) {
      g.phase([&](Item i) { ring[i] = own + x.at_or(i.global() + k, 0); });
      g.phase([&](Item i) { own = ring[(i + k) % 64]; });
    }
    g.phase([&](Item i) { when(i.global() < x.size(), [&] { y[i.global()] = own; }); });
  });
}

/// No barrier ever stands between them, so each phase meets all earlier ones.
ir::Kernel phases_apart(int phases) {
  return large("phases_apart", phases, [&](Group& g, auto x, auto y) {
    for (int k = 0; k < phases; ++k) {
      g.phase([&](Item i) {
        when(i.global() < x.size(), [&] { y[i.global() * phases + k] += x[i.global()]; });
      });
    }
  });
}

ir::Kernel phases_with_own_buffers(int phases) {
  return large("phases_with_own_buffers", 1, [&](Group& g, auto x, auto y) {
    std::vector<Local<float>> stages{g.local<float>("stage", 64, fill(0))};
    for (int k = 1; k < phases; ++k) {
      stages.push_back(g.local<float>("stage", 64));
      g.phase([&](Item i) { stages[k][i] = stages[k - 1][63 - i] + 1; });
    }
    g.phase(
        [&](Item i) { when(i.global() < x.size(), [&] { y[i.global()] = stages.back()[i]; }); });
  });
}

ir::Kernel accesses_by_rows(int accesses) {
  const int writes = accesses / 2;
  return large("accesses_by_rows", writes, [&](Group& g, auto x, auto y) {
    g.phase([&](Item i) {
      when(i.global() < x.size(), [&] {
        for (int k = 0; k < writes; ++k) y[i.global() * writes + k] = x.at_or(i.global() + k, 0);
      });
    });
  });
}

ir::Kernel accesses_by_columns(int accesses) {
  const int updates = accesses / 2;
  return large("accesses_by_columns", updates, [&](Group& g, auto x, auto y) {
    g.phase([&](Item i) {
      when(i.global() < x.size(), [&] {
        for (int k = 0; k < updates; ++k) y[k * x.size() + i.global()] *= 2;
      });
    });
  });
}

ir::Kernel accesses_to_a_halo(int accesses) {
  return large("accesses_to_a_halo", 1, [&](Group& g, auto x, auto y) {
    auto tile = g.local<float>("tile", 64 + accesses);
    g.phase([&](Item i) {
      loop(range(i, 64 + accesses, 64), [&](auto k) { tile[k] = x.at_or(g.id() * 64 + k, 0); });
    });
    g.phase([&](Item i) {
      auto sum = var<float>("sum", 0);
      for (int k = 0; k < accesses; ++k) sum += tile[i + k];
      when(i.global() < x.size(), [&] { y[i.global()] = sum; });
    });
  });
}

}  // namespace

std::vector<ir::Kernel> large_kernels(int phases, int accesses) {
  return {phases_exchanging(phases),       phases_apart(phases),
          phases_with_own_buffers(phases), accesses_by_rows(accesses),
          accesses_by_columns(accesses),   accesses_to_a_halo(accesses)};
}

}  // namespace bench
