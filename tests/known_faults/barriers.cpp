// Mistakes of kernels, and of compilers, in where a barrier stands.
#include "tests/known_faults/outcome.hpp"

namespace known_faults {

TEST_CASE("the next trip overwrites what this one still reads") {
  const auto pattern = [](bool mirrored) {
    return one_group([&](Group& g, auto x, auto y) {
      g.local_budget(one_buffer);
      auto s = g.local<int>("s", 64);
      auto acc = g.per_item<int>("acc", 0);
      loop(range(x.size() / 64), [&](auto k) {
        g.phase([&](Item i) { s[i] = x[k * 64 + i]; });
        g.phase([&](Item i) { acc += mirrored ? s[63 - i] : s[i]; });
      });
      g.phase([&](Item i) { y[i] = acc; });
    });
  };
  const std::string placed = outline(pattern(true));
  CHECK_MESSAGE((placed == "(PLPL)P" || placed == "(LPLP)P"), placed);
  CHECK(needs_no_barrier(pattern(false)));
}

TEST_CASE("the reader sits inside a later loop") {
  const auto pattern = [](bool own) {
    return one_group([&](Group& g, auto x, auto y) {
      g.require(y.size() >= 64 * 64);
      auto s = g.local<int>("s", 64);
      g.phase([&](Item i) { s[i] = x[i]; });
      loop(range(64), [&](auto k) { g.phase([&](Item i) { y[k * 64 + i] = own ? s[i] : s[k]; }); });
    });
  };
  CHECK(outline(pattern(false)) == "PL(P)");
  CHECK(needs_no_barrier(pattern(true)));
}

TEST_CASE("the fence names the wrong address space") {
  const auto pattern = [](bool local, bool global) {
    return kernel("pattern", in<int>("x"), inout<int>("t"), out<int>("y"),
                  [&](Group& g, auto x, auto t, auto y) {
                    g.launch(groups(1), items(64));
                    g.require(x.size() >= 64 && t.size() >= 64 && y.size() >= 64);
                    auto s = g.local<int>("s", 64);
                    g.phase([&](Item i) {
                      if (local) s[i] = x[i];
                      if (global) t[i] = x[i];
                    });
                    g.phase([&](Item i) {
                      auto sum = var<int>(0);
                      if (local) sum += s[63 - i];
                      if (global) sum += t[63 - i];
                      y[i] = sum;
                    });
                  });
  };
  CHECK(outline(pattern(false, true)) == "PGP");
  CHECK(outline(pattern(true, false)) == "PLP");
  CHECK(outline(pattern(true, true)) == "PBP");
}

TEST_CASE("two subscripts look alike but start at different places") {
  const auto pattern = [](int offset) {
    return one_group([&](Group& g, auto x, auto y) {
      auto a = g.local<int>("a", 65);
      g.phase([&](Item i) { when(i == 0, [&] { a[0] = 0; }); });
      g.phase([&](Item i) { a[i + 1] = x[i]; });
      g.phase([&](Item i) { y[i] = a[i + offset]; });
    });
  };
  CHECK(outline(pattern(0)) == "PPLP");
  CHECK(needs_no_barrier(pattern(1)));
}

TEST_CASE("an exchange under a condition that differs between items") {
  const auto pattern = [](int condition, bool one_phase) {
    return one_group([&](Group& g, auto x, auto y) {
      auto s = g.local<int>("s", 64);
      const auto takes_part = [&](Item i) -> Value<bool> {
        if (condition == 0) return x[i] != 0;
        if (condition == 1) return i % 4 == 0;
        return i < 48;
      };
      const auto give = [&](Item i) { when(takes_part(i), [&] { s[i] = x[i]; }); };
      const auto take = [&](Item i) { when(takes_part(i), [&] { y[i] = s[(i + 32) % 64]; }); };
      g.phase([&](Item i) { s[i] = 0; });
      g.phase([&](Item i) {
        give(i);
        if (one_phase) take(i);
      });
      if (!one_phase) g.phase(take);
    });
  };
  for (const int condition : {0, 1, 2}) CHECK(outline(pattern(condition, false)) == "PPLP");

  const Witness witness = *refuted(pattern(0, true), FaultKind::race).witness;
  CHECK(std::abs(witness.actors[0].item - witness.actors[1].item) == 32);
  for (const Witness::Actor& actor : witness.actors) {
    const std::string mask = setting(witness.data, "x[" + std::to_string(actor.item) + "]");
    CHECK((mask != "0" && mask != "unset"));
  }
}

TEST_CASE("two local buffers share storage") {
  const auto pattern = [](std::size_t budget, bool one_name) {
    return one_group([&](Group& g, auto x, auto y) {
      g.local_budget(budget);
      auto a = g.local<int>("a", 64);
      auto b = one_name ? a : g.local<int>("b", 64);
      auto v = g.per_item<int>("v", 0);
      g.phase([&](Item i) { a[i] = x[i]; });
      g.phase([&](Item i) { v = a[63 - i]; });
      g.phase([&](Item i) { b[i] = 2 * v; });
      g.phase([&](Item i) { y[i] = b[63 - i]; });
    });
  };
  CHECK(outline(pattern(2 * one_buffer, false)) == "PLPPLP");
  CHECK(proved(pattern(2 * one_buffer, false)).report.local_bytes == 2 * one_buffer);
  CHECK(outline(pattern(one_buffer, false)) == "PLPLPLP");
  CHECK(proved(pattern(one_buffer, false)).report.local_bytes == one_buffer);
  CHECK(outline(pattern(one_buffer, true)) == "PLPLPLP");
}

TEST_CASE("the flag that ends a loop is reset too early") {
  const auto pattern = [](bool atomic) {
    return one_group([&](Group& g, auto x, auto) {
      g.local_budget(sizeof(int));
      auto more = g.local<int>("more", 1);
      auto left = g.per_item<int>("left", 0);
      g.phase([&](Item i) {
        left = x[i];
        when(i == 0, [&] { more[0] = 1; });
      });
      loop_while([&] { return more[0] != 0; },
                 [&] {
                   g.phase([&](Item i) { when(i == 0, [&] { more[0] = 0; }); });
                   g.phase([&](Item) {
                     when(left > 0, [&] {
                       left -= 1;
                       if (atomic) atomic_or(more[0], 1);
                       if (!atomic) more[0] = 1;
                     });
                   });
                 });
    });
  };
  const std::string placed = outline(pattern(true));
  CHECK_MESSAGE((placed == "P(LrLPLP)" || placed == "PL(rLPLPL)"), placed);
  CHECK(refuted(pattern(false), FaultKind::race).witness->element == "more[0]");
}

TEST_CASE("the last steps of a reduction rely on lock-step") {
  const auto pattern = [](bool lock_step) {
    return one_group([&](Group& g, auto x, auto y) {
      auto s = g.local<int>("s", 64);
      g.phase([&](Item i) { s[i] = x[i]; });
      if (lock_step) {
        g.phase([&](Item i) {
          when(i < 32, [&] { loop(halving(32), [&](auto d) { s[i] += s[i + d]; }); });
        });
      } else {
        loop(halving(32),
             [&](auto d) { g.phase([&](Item i) { when(i < d, [&] { s[i] += s[i + d]; }); }); });
      }
      g.phase([&](Item i) { when(i == 0, [&] { y[0] = s[0]; }); });
    });
  };
  CHECK(refuted(pattern(true), FaultKind::race).sites[0].buffer == "s");
  CHECK(outline(pattern(false)) == "P(LP)P");
}

}  // namespace known_faults
