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
  return fingerprint(kernel("combine", value<T>("a"), value<T>("b"),
                            [&](Group& g, const Value<T>& a, const Value<T>& b) {
                              g.launch(groups(1), items(1));
                              var<T>(op(a, b));
                            }));
}

template <ElementType T>
std::string fingerprint(const Predicate<T>& keep) {
  return fingerprint(kernel("keep", value<T>("a"), [&](Group& g, const Value<T>& a) {
    g.launch(groups(1), items(1));
    var<bool>(keep(a));
  }));
}

}  // namespace phasecl::algorithms
