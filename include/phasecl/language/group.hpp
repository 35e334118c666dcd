#pragma once

#include <array>
#include <concepts>
#include <tuple>
#include <vector>

#include <phasecl/language/array.hpp>
#include <phasecl/language/control.hpp>
#include <phasecl/language/operators.hpp>
#include <phasecl/parameter.hpp>
#include <phasecl/target.hpp>

namespace phasecl {

/// An item of a phase. As a value, it is the flat id in the group.
class Item : public Value<Index> {
 public:
  const Value<Index> x = id(0);
  const Value<Index> y = id(1);
  const Value<Index> z = id(2);

  explicit Item(detail::Term flat_id) : Value(flat_id) {}

  /// The id in the launch.
  Value<Index> global(int dimension = 0, Location where = Location::here()) const {
    const Value<Index> group(detail::launch_value(ir::Op::group_id, dimension, where));
    return group * detail::group_size(dimension, where) + (dimension == 0   ? x
                                                           : dimension == 1 ? y
                                                                            : z);
  }

 private:
  static Value<Index> id(int dimension) {
    return Value<Index>(detail::launch_value(ir::Op::item_id, dimension, {}));
  }
};

struct Groups {
  detail::Given<Index> x;
  detail::Given<Index> y;
  detail::Given<Index> z;
};

inline Groups groups(detail::Given<Index> x, detail::Given<Index> y = 1,
                     detail::Given<Index> z = 1) {
  return {x, y, z};
}

struct Items {
  std::array<std::int64_t, 3> sizes;
};

template <Operand X, Operand Y = int, Operand Z = int>
Items items(X x, Y y = 1, Z z = 1) {
  static_assert(HostInteger<X> && HostInteger<Y> && HostInteger<Z>,
                "phasecl: a group's size is a host integer: make the kernel a function of it");
  return {
      {static_cast<std::int64_t>(x), static_cast<std::int64_t>(y), static_cast<std::int64_t>(z)}};
}

/// What `g.local` fills a new buffer with.
template <Operand A>
struct Fill {
  A value;
};

template <Operand A>
auto fill(const A& value) {
  using Kept = std::conditional_t<DeviceOperand<A>, Value<detail::TypeOf<A>>, A>;
  return Fill<Kept>{Kept(value)};
}

/// The operands of `Group::primitive` or `Group::contract`.
template <Operand... A>
std::vector<detail::Term> operands(A&&... list) {
  return {detail::term_of(std::forward<A>(list))...};
}

namespace detail {

template <class A>
inline constexpr bool is_fill = false;
template <class A>
inline constexpr bool is_fill<Fill<A>> = true;

template <class A>
std::int64_t array_extent(const A& extent) {
  static_assert(HostInteger<A>,
                "phasecl: a local or per-item array's extents are host integers: make the kernel a "
                "function of them");
  return static_cast<std::int64_t>(extent);
}

/// An array whose extents are the first `Rank` of `rest`.
template <DataType T, std::size_t Rank, class... Rest>
ir::Symbol array_symbol(const SourceName& name, const Rest&... rest) {
  static_assert(Rank <= 3, "phasecl: a buffer has one, two or three axes");
  return [&]<std::size_t... K>(std::index_sequence<K...>) {
    return ir::Symbol{.name = name.text,
                      .type = type_of<T>(),
                      .rank = Rank,
                      .extents = {array_extent(std::get<K>(std::tie(rest...)))...},
                      .where = name.where};
  }
  (std::make_index_sequence<Rank>{});
}

template <class... Rest>
const auto& last_of(const Rest&... rest) {
  return std::get<sizeof...(Rest) - 1>(std::tie(rest...));
}

}  // namespace detail

/// One work group. Its members act on the kernel that is being recorded.
class Group {
 public:
  void launch(const Groups& groups, const Items& items) const {
    detail::launch({groups.x.term, groups.y.term, groups.z.term}, items.sizes, groups.x.where);
  }

  /// A condition on the arguments: assumed by the proof, checked at every launch.
  void require(detail::Condition condition) const {
    detail::require(condition.term, condition.where);
  }

  /// The bytes of local memory that the generator may plan with. It buffers twice only within this,
  /// and beyond it spends barriers to let buffers share storage.
  void local_budget(std::size_t bytes) const { detail::set_local_budget(bytes); }

  Value<Index> id(int dimension = 0, Location where = Location::here()) const {
    return Value<Index>(detail::launch_value(ir::Op::group_id, dimension, where));
  }

  Value<Index> count(int dimension = 0, Location where = Location::here()) const {
    return Value<Index>(detail::launch_value(ir::Op::group_count, dimension, where));
  }

  int size(int dimension, Location where = Location::here()) const {
    return detail::group_size(dimension, where);
  }
  int size(Location where = Location::here()) const {
    return size(0, where) * size(1, where) * size(2, where);
  }

  /// Whether this is the form for `target`. Each form is proved by itself.
  Value<bool> on(Target target) const {
    return Value<bool>(detail::on_target(static_cast<int>(target)));
  }

  /// `local<T>(name, extents...[, fill(v)])`
  template <class T, class... Rest>
  auto local(const SourceName& name, const Rest&... rest) const {
    static_assert(ElementType<T>,
                  "phasecl: a local buffer holds numbers, bools, Vecs or Hana structs, but no "
                  "Index: use std::int64_t");
    constexpr bool filled = (detail::is_fill<Rest> || ...);
    constexpr int rank = sizeof...(Rest) - (filled ? 1 : 0);
    static_assert(rank >= 1, "phasecl: give the buffer's extent, as in g.local<float>(\"s\", 256)");
    const Local<T, rank> array(detail::declare_local(detail::array_symbol<T, rank>(name, rest...)));
    if constexpr (filled) {
      detail::fill_local(array.term(), detail::term_as<T>(detail::last_of(rest...).value),
                         name.where);
    }
    return array;
  }

  template <DataType T>
  PerItem<T> per_item(const SourceName& name, detail::Given<T> initial) const {
    return PerItem<T>(detail::declare_per_item(detail::array_symbol<T, 0>(name), initial.term));
  }

  /// `per_item_array<T>(name, extents..., initial)`
  template <DataType T, Operand... Rest>
  auto per_item_array(const SourceName& name, const Rest&... rest) const {
    constexpr int rank = static_cast<int>(sizeof...(Rest)) - 1;
    static_assert(rank >= 1, "phasecl: give a per-item array's extents, then its initial value");
    return PerItemArray<T, rank>(
        detail::declare_per_item(detail::array_symbol<T, rank>(name, rest...),
                                 detail::term_as<T>(detail::last_of(rest...))));
  }

  /// Every item finishes a phase before any item starts the next.
  template <class Function>
  void phase(Function&& body, Location where = Location::here()) const {
    static_assert(std::invocable<Function&, Item>,
                  "phasecl: a phase's body takes the item: write [&](Item i) { ... }");
    detail::phase(detail::BodyOf([&](detail::Term id) { body(Item(id)); }), where);
  }

  /// A phase that item 0 alone runs.
  template <class Function>
  void once(Function&& body, Location where = Location::here()) const {
    phase([&](const Item& i) { when({i == 0, where}, body); }, where);
  }

  /// For group operations. `list(item)` gives `operands(per-item result, inputs...)`.
  template <std::invocable<Item> List>
  void primitive(ir::PrimitiveOp op, List&& list, Location where = Location::here()) const {
    std::vector<detail::Term> terms;
    detail::primitive(op, detail::BodyOf([&](detail::Term id) { terms = list(Item(id)); }), terms,
                      where);
  }

  /// For group operations. `list(item)` gives the `operands(...)` that `kind` speaks of.
  template <std::invocable<Item> List>
  void contract(ir::ContractKind kind, List&& list, Location where = Location::here()) const {
    std::vector<detail::Term> terms;
    detail::contract(kind, detail::BodyOf([&](detail::Term id) { terms = list(Item(id)); }), terms,
                     where);
  }
};

}  // namespace phasecl
