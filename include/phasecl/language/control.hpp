#pragma once

#include <concepts>

#include <phasecl/language/value.hpp>

// Branches and loops, inside a phase or around phases.
namespace phasecl {
namespace detail {

template <class Function>
auto body_of(Function& function) {
  static_assert(std::invocable<Function&>,
                "phasecl: this body is a lambda without parameters: write [&] { ... }");
  return BodyOf([&function](Term) { function(); });
}

}  // namespace detail

template <class Then, class Otherwise>
void when(detail::Condition condition, Then&& then, Otherwise&& otherwise) {
  detail::branch(condition.term, detail::body_of(then), detail::body_of(otherwise),
                 condition.where);
}

template <class Then>
void when(detail::Condition condition, Then&& then) {
  when(condition, then, [] {});
}

/// The values that a `loop` counts through.
struct Steps {
  ir::Steps kind;
  detail::Given<Index> begin;
  detail::Given<Index> end;
  detail::Given<Index> step;
};

inline Steps range(detail::Given<Index> begin, detail::Given<Index> end,
                   detail::Given<Index> step) {
  return {ir::Steps::range, begin, end, step};
}
inline Steps range(detail::Given<Index> begin, detail::Given<Index> end) {
  return range(begin, end, {1, end.where});
}
inline Steps range(detail::Given<Index> end) { return range({0, end.where}, end); }

/// begin, 2 begin, ... below end
inline Steps doubling(detail::Given<Index> begin, detail::Given<Index> end) {
  return {ir::Steps::doubling, begin, end, {1, end.where}};
}

/// begin, begin / 2, ... 1
inline Steps halving(detail::Given<Index> begin) {
  return {ir::Steps::halving, begin, {0, begin.where}, {1, begin.where}};
}

template <class Function>
void loop(const Steps& steps, Function&& body) {
  static_assert(std::invocable<Function&, Value<Index>>,
                "phasecl: a loop's body takes the counter: write [&](auto k) { ... }");
  detail::loop(steps.kind, steps.begin.term, steps.end.term, steps.step.term,
               detail::BodyOf([&](detail::Term counter) { body(Value<Index>(counter)); }),
               steps.begin.where);
}

template <class Test, class Function>
void loop_while(Test&& test, Function&& body, Location where = Location::here()) {
  static_assert(std::invocable<Test&>,
                "phasecl: loop_while tests again on each trip: write [&] { return condition; }");
  detail::Term condition;
  detail::loop_while(
      detail::BodyOf([&](detail::Term) { condition = detail::condition_term(test()); }), condition,
      detail::body_of(body), where);
}

}  // namespace phasecl
