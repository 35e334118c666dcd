#pragma once

#include <boost/hana/back.hpp>
#include <boost/hana/drop_back.hpp>
#include <boost/hana/tuple.hpp>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <phasecl/language/group.hpp>
#include <phasecl/parameter.hpp>

namespace phasecl {

namespace ir {
struct Kernel;
}

/// A recorded kernel, whatever its parameters. It is cheap to copy and never changes.
class AnyKernel {
 public:
  /// Records a kernel, and keeps any misuse for `ir()` to report.
  AnyKernel(const SourceName& name, const detail::Body& body);

  const std::string& name() const { return name_; }

  /// Throws `UsageError` if the kernel misuses the language.
  const ir::Kernel& ir() const;

 private:
  std::string name_;
  std::shared_ptr<const ir::Kernel> ir_;
  std::string misuse_;
};

template <Parameter... P>
class Kernel : public AnyKernel {
 public:
  using AnyKernel::AnyKernel;
};

namespace detail {

Term declare_parameter(const ir::Symbol& symbol);

template <Parameter P>
using HandleFor = std::conditional_t<P::rank == 0, Value<typename P::Type>,
                                     ArrayHandle<typename P::Type, P::rank, P::storage, P::mode>>;

template <Parameter P>
HandleFor<P> handle_for(const P& parameter) {
  return HandleFor<P>(declare_parameter({.name = parameter.name.text,
                                         .type = type_of<typename P::Type>(),
                                         .storage = P::storage,
                                         .mode = P::mode,
                                         .rank = P::rank,
                                         .where = parameter.name.where}));
}

template <class Function, class... P>
auto record_kernel(const SourceName& name, Function& body, const P&... parameters) {
  static_assert((Parameter<P> && ...),
                "phasecl: write kernel(name, parameters..., body), each parameter being in, out, "
                "inout or value");
  static_assert(std::invocable<Function&, Group&, HandleFor<P>&...>,
                "phasecl: a kernel's body takes Group& and then one handle for each parameter");
  return Kernel<P...>(
      name, BodyOf([&](Term) {
        Group group;
        // Braces fix the order in which the parameters are declared.
        boost::hana::basic_tuple<HandleFor<P>...> handles{handle_for(parameters)...};
        boost::hana::unpack(handles, [&](auto&... all) { body(group, all...); });
      }));
}

}  // namespace detail

/// `kernel(name, parameters..., body)` runs `body(Group&, handles...)` once, to record a kernel.
template <class... Rest>
requires(sizeof...(Rest) >= 1) auto kernel(const SourceName& name, Rest... rest) {
  namespace hana = boost::hana;
  const auto pointers = hana::make_tuple(&rest...);
  return hana::unpack(hana::drop_back(pointers), [&](const auto*... parameters) {
    return detail::record_kernel(name, *hana::back(pointers), *parameters...);
  });
}

}  // namespace phasecl
