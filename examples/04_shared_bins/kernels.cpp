// Lesson 4: many items, one address.
#include <phasecl/phasecl.hpp>
using namespace phasecl;

// Counts each key, and raises a flag if a key has no bin.
inline const auto count_keys = kernel(
    "count_keys", in<int>("keys"), inout<unsigned>("bins"), out<int>("flag"),
    [](Group& g, auto keys, auto bins, auto flag) {
      g.launch(groups(ceil_div(keys.size(), 256)), items(256));
      g.require(flag.size() >= 1);

      g.phase([&](Item i) {
        when(i.global() < keys.size(), [&] {
          auto k = let(keys[i.global()]);
          when(
              k >= 0 && k < bins.size(), [&] { atomic_add(bins[k], 1); },
              [&] { atomic_store(flag[0], 1); });
        });
      });
    });
PHASECL_EXPORT(count_keys);
