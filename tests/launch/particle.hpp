#pragma once

#include <phasecl/element.hpp>

struct Tag {
  BOOST_HANA_DEFINE_STRUCT(Tag, (char, kind), (long long, id));
};

struct Particle {
  BOOST_HANA_DEFINE_STRUCT(Particle, (float, mass), (phasecl::Vec<float, 4>, position), (Tag, tag));
};
