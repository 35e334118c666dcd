#include <phasecl/phasecl.hpp>

#include "particle.hpp"
using namespace phasecl;

PHASECL_EXPORT(kernel(
    "shift", in<int>("x"), out<int>("y"), value<Index>("offset"), value<int>("add"),
    [](Group& g, auto x, auto y, auto offset, auto add) {
      g.launch(groups(ceil_div(x.size(), 64)), items(64));
      g.require(y.size() >= x.size() + offset);
      g.phase([&](Item i) {
        when(i.global() < x.size(), [&] { y[i.global() + offset] = x[i.global()] + add; });
      });
    }));

PHASECL_EXPORT(kernel(
    "dot_rows", in<float, 2>("a"), in<float, 2>("b"), out<float>("dots"),
    [](Group& g, auto a, auto b, auto dots) {
      g.launch(groups(a.extent(0)), items(1));
      g.require(b.extent(0) == a.extent(0) && b.extent(1) == 4 && a.extent(1) == 4);
      g.require(dots.size() >= g.count());
      g.once([&] {
        auto p = let(load<4>(a, g.id(), 0) * load<4>(b, g.id(), 0));
        dots[g.id()] = p.x() + p.y() + p.z() + p.w();
      });
    }));

PHASECL_EXPORT(kernel(
    "heavier", inout<Particle>("particles"), value<Particle>("like"), value<Vec<int, 2>>("span"),
    [](Group& g, auto particles, auto like, auto span) {
      g.launch(groups(particles.size()), items(1));
      g.require(field(like, &Particle::mass) > 0.5f && span.y() > -3);
      g.once([&] {
        field(particles[g.id()], &Particle::mass) += field(like, &Particle::mass);
        field(particles[g.id()], &Particle::tag) = field(like, &Particle::tag);
      });
    }));

// Its names would break out of a C++ string or a comment.
PHASECL_EXPORT(kernel(
    "min", value<Index>("a \"*/ ?\?/ \\ \n \xff"), value<Index>("b"), value<Index>("c"),
    [](Group& g, auto a, auto b, auto c) {
      g.launch(groups(a * b / c - 1), items(64));
      g.phase([](Item) {});
    }));
