#pragma once

#include <functional>
#include <string>

#include <phasecl/group/operator.hpp>

// Tells users' functions apart by what they record. Their types would not do: a lambda's captures,
// and the host variables that it reads, are constants of the kernel.
namespace phasecl::algorithms {

template <ElementType T>
using Predicate = std::function<Value<bool>(const Value<T>&)>;

/// The kernel's IR as bytes. Throws `UsageError` if it misuses the language.
std::string fingerprint(const AnyKernel& kernel);

template <ElementType T>
std::string fingerprint(const Operator<T>& op) {
  if (op.is_sum()) return "+";
  return fingerprint(kernel("combine", inout<T>("x"), [&](Group& g, const InOut<T>& x) {
    g.launch(groups(1), items(1));
    g.phase([&](const Item&) { x[0] = op(x[0], x[1]); });
  }));
}

template <ElementType T>
std::string fingerprint(const Predicate<T>& keep) {
  return fingerprint(kernel("keep", inout<T>("x"), [&](Group& g, const InOut<T>& x) {
    g.launch(groups(1), items(1));
    g.phase([&](const Item&) { when(keep(x[0]), [&] { x[0] = x[1]; }); });
  }));
}

}  // namespace phasecl::algorithms
