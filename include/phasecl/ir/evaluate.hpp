#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <phasecl/ir/arithmetic.hpp>
#include <phasecl/ir/call.hpp>
#include <phasecl/ir/expr.hpp>

// Works out expressions: for the launcher's checks, and for the interpreter.
namespace phasecl::ir {

/// A value of any type, as its leaves.
using Numbers = std::vector<Number>;

/// A place, with its subscripts worked out.
struct Address {
  const Node* root = nullptr;  // the `read` or `read_run`
  std::array<std::int64_t, 4> subscripts{};
  int leaf = 0;          // the first one meant, counted in the root's value
  bool is_lost = false;  // a lane on the way was out of bounds
};

/// Supplies what an expression cannot know, and hears of its faults.
template <class E>
concept Environment = requires(E& environment, const Node& node, const Address& address) {
  { environment.launch_value(node) } -> std::same_as<std::int64_t>;  // `extent` to `on_target`
  { environment.read(address, 0) } -> std::same_as<Number>;    // the leaf so far past the address
  environment.fault(FaultKind::bounds, node, std::int64_t{});  // with the number of a bad lane
};

inline int leaf_count(const Type& type) {
  return type.record ? static_cast<int>(leaves_of(type).size()) : type.lanes;
}

/// The scalar that lies at `bytes` in a device's layout.
inline Number decode(Scalar type, const std::byte* bytes) {
  std::uint64_t bits = 0;
  for (int k = 0; k < bits_of(type) / 8; ++k) {
    bits |= std::to_integer<std::uint64_t>(bytes[k]) << (8 * k);
  }
  return from_bits(type, bits);
}

inline void encode(Scalar type, Number number, std::byte* bytes) {
  const std::uint64_t bits = to_bits(type, number);
  for (int k = 0; k < bits_of(type) / 8; ++k) bytes[k] = static_cast<std::byte>(bits >> (8 * k));
}

inline Numbers decode(const Type& type, const std::byte* bytes) {
  Numbers numbers;
  for (const Leaf leaf : leaves_of(type))
    numbers.push_back(decode(leaf.scalar, bytes + leaf.offset));
  return numbers;
}

inline void encode(const Type& type, const Numbers& numbers, std::byte* bytes) {
  auto number = numbers.begin();
  for (const Leaf leaf : leaves_of(type)) encode(leaf.scalar, *number++, bytes + leaf.offset);
}

/// After a fault it goes on, with zero for the value.
template <Environment E>
class Evaluator {
 public:
  /// With `narrow_index`, a `Scalar::index` that leaves 32 bits is an overflow.
  explicit Evaluator(E& environment, bool narrow_index = false)
      : environment_(environment), narrow_index_(narrow_index) {}

  Number scalar(const Node& node) { return checked(node, {unchecked_scalar(node)}); }

  Numbers value(const Node& node) {
    return node.type.is_scalar() ? Numbers{scalar(node)} : leaves(node);
  }

  Address address(const Node& place) {
    if (place.op == Op::lane || place.op == Op::field) {
      Address whole = address(*place.operands[0]);
      const std::optional<int> first = first_leaf_of(place);
      whole.leaf += first.value_or(0);
      whole.is_lost = whole.is_lost || !first;
      return whole;
    }
    Address found{&place};
    for (std::size_t axis = 0; axis < place.operands.size(); ++axis) {
      found.subscripts.at(axis) = scalar(*place.operands[axis]).integer;
    }
    return found;
  }

  /// Reports the result's fault, if it has one, at `node`.
  Number checked(const Node& node, const Result& result) {
    const bool is_too_wide =
        narrow_index_ && node.type.scalar == Scalar::index &&
        result.value.integer != static_cast<std::int32_t>(result.value.integer);
    if (!result.fault && !is_too_wide) return result.value;
    environment_.fault(result.fault.value_or(FaultKind::overflow), node, 0);
    return {};
  }

 private:
  bool holds(const Node& node, int operand) { return scalar(*node.operands[operand]).integer != 0; }

  Number unchecked_scalar(const Node& node) {
    switch (node.op) {
      case Op::constant: return {node.integer, node.real};
      case Op::extent:
      case Op::item_id:
      case Op::group_id:
      case Op::group_count:
      case Op::on_target: return {environment_.launch_value(node)};
      case Op::read: return environment_.read(address(node), 0);
      case Op::read_run:
      case Op::lane:
      case Op::field:
      case Op::compose:
      case Op::reinterpret: return leaves(node).front();
      case Op::logical_and: return truth(holds(node, 0) && holds(node, 1));
      case Op::logical_or: return truth(holds(node, 0) || holds(node, 1));
      case Op::select: return scalar(*node.operands[holds(node, 0) ? 1 : 2]);
      default: {
        const std::size_t count = node.operands.size();
        const Number a = scalar(*node.operands[0]);
        const Number b = count > 1 ? scalar(*node.operands[1]) : Number{};
        return operate(node, a, b, count > 2 ? scalar(*node.operands[2]) : Number{});
      }
    }
  }

  Numbers leaves(const Node& node) {
    if (node.op == Op::read_run || is_place(node)) {
      const Address start = address(node);
      Numbers numbers(leaf_count(node.type));
      for (int k = 0; Number & number : numbers) number = environment_.read(start, k++);
      return numbers;
    }
    switch (node.op) {
      case Op::lane:
      case Op::field: {
        const Numbers whole = value(*node.operands[0]);
        const std::optional<int> first = first_leaf_of(node);
        if (!first) return Numbers(1);
        return {whole.begin() + *first, whole.begin() + *first + leaf_count(node.type)};
      }
      case Op::compose: {
        Numbers numbers;
        for (const Expr& operand : node.operands) {
          for (const Number number : value(*operand)) numbers.push_back(number);
        }
        return numbers;
      }
      case Op::reinterpret: {
        std::vector<std::byte> bytes(size_of(node.type));
        encode(node.operands[0]->type, value(*node.operands[0]), bytes.data());
        return decode(node.type, bytes.data());
      }
      case Op::select:
        return is_blend(node) ? lane_by_lane(node) : value(*node.operands[holds(node, 0) ? 1 : 2]);
      default: return lane_by_lane(node);
    }
  }

  Numbers lane_by_lane(const Node& node) {
    std::array<Numbers, 3> operands;
    for (std::size_t k = 0; k < operands.size(); ++k) {
      operands[k] = k < node.operands.size() ? value(*node.operands[k]) : Numbers(node.type.lanes);
    }
    Numbers numbers;
    for (int lane = 0; lane < node.type.lanes; ++lane) {
      const Number a = operands[0].at(lane), b = operands[1].at(lane), c = operands[2].at(lane);
      const Number result = is_blend(node) ? (a.integer < 0 ? b : c) : operate(node, a, b, c);
      numbers.push_back(gives_mask(node) ? Number{-result.integer} : result);
    }
    return numbers;
  }

  Number operate(const Node& node, Number a, Number b, Number c) {
    const Scalar type = node.operands[0]->type.scalar;
    if (node.op == Op::call) return call(node.builtin, type, a, b, c);
    return checked(node, node.op == Op::cast ? convert(node.type.scalar, type, a)
                                             : apply(node.op, type, a, b));
  }

  /// A component of an element is read alone, without its neighbours.
  static bool is_place(const Node& node) {
    return node.op == Op::lane || node.op == Op::field ? is_place(*node.operands[0])
                                                       : node.op == Op::read;
  }

  std::optional<int> first_leaf_of(const Node& part) {
    const Type& whole = part.operands[0]->type;
    if (part.op == Op::field) return static_cast<int>(first_leaf(*whole.record, part.integer));
    const std::int64_t lane = scalar(*part.operands[1]).integer;
    if (lane >= 0 && lane < whole.lanes) return static_cast<int>(lane);
    environment_.fault(FaultKind::bounds, part, lane);
    return std::nullopt;
  }

  E& environment_;
  bool narrow_index_;
};

/// The value of a scalar expression of the arguments, or nothing if working it out faults.
/// `known(node, leaf)` gives an `extent`, a `group_count`, or one leaf of a `read` of an argument.
template <std::invocable<const Node&, int> Known>
std::optional<Number> evaluate(const Expr& e, const Known& known) {
  struct {
    const Known& known;
    bool has_faulted = false;

    std::int64_t launch_value(const Node& node) { return known(node, 0).integer; }
    Number read(const Address& address, int k) { return known(*address.root, address.leaf + k); }
    void fault(FaultKind, const Node&, std::int64_t) { has_faulted = true; }
  } arguments{known};
  const Number number = Evaluator(arguments).scalar(*e);
  return arguments.has_faulted ? std::nullopt : std::optional(number);
}

}  // namespace phasecl::ir
