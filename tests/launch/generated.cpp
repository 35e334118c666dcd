#include "particle.hpp"
#include "support.hpp"

using namespace phasecl;

namespace {

struct RenamedParticle {
  BOOST_HANA_DEFINE_STRUCT(RenamedParticle, (float, charge), (Vec<float, 4>, position), (Tag, tag));
};

using Span = Vec<int, 2>;
static_assert(std::invocable<built::shift, Buffer<int>, Buffer<int>, std::size_t, short>);
static_assert(!std::invocable<built::shift, Buffer<float>, Buffer<int>, int, int>);
static_assert(!std::invocable<built::shift, Buffer<unsigned>, Buffer<int>, int, int>);
static_assert(!std::invocable<built::shift, Buffer<int, 2>, Buffer<int>, int, int>);
static_assert(!std::invocable<built::shift, cl::Buffer, Buffer<int>, int, int>);
static_assert(!std::invocable<built::shift, Buffer<int>, Buffer<int>, int, float>);
static_assert(!std::invocable<built::shift, Buffer<int>, Buffer<int>, int>);
static_assert(!std::invocable<built::heavier, Buffer<RenamedParticle>, Particle, Span>);
static_assert(!std::invocable<built::heavier, Buffer<Particle>, Tag, Span>);

}  // namespace

TEST_CASE("every form and width gives the same result") {
  const cl::CommandQueue queue = default_queue();
  for (const Target form : {Target::portable, Target::cpu}) {
    for (const bool wide : {false, true}) {
      const built::shift run(queue, {.form = form, .wide = wide});
      CHECK(run.form().target == form);
      const Buffer<int> y(queue, 100'001);
      run(Buffer<int>(queue, counting(100'000)), y, 1, 1);
      CHECK(y.read() == counting(100'001));
    }
  }
  CHECK(built::shift(queue, {.form = Target::nvidia}).form().target == Target::portable);
}

TEST_CASE("zero groups launch nothing") {
  const cl::CommandQueue queue = default_queue();
  const Buffer<int> y(queue, counting(3));
  CHECK(built::shift{queue}(Buffer<int>(queue, 0), y, 0, 9).wait() == CL_SUCCESS);
  CHECK(y.read() == counting(3));
}

TEST_CASE("structs and vectors go through the generated header") {
  const cl::CommandQueue queue = default_queue();
  const Buffer<Particle> particles(queue, {Particle{1, {1, 2, 3, 4}, {}}, Particle{2, {}, {}}});
  const built::heavier run(queue);
  run(particles, Particle{10, {}, {'p', 1LL << 40}}, {{0, 0}});

  const std::vector<Particle> result = particles.read();
  CHECK(result[0].position == Vec<float, 4>{1, 2, 3, 4});
  CHECK(result[1].mass == 12);
  CHECK(result[1].tag.kind == 'p');
  CHECK(result[1].tag.id == 1LL << 40);
  CHECK_REFUSED(run(particles, Particle{0.25f, {}, {}}, Span{}), "like = (0.25, ");
  CHECK_REFUSED(run(particles, Particle{1, {}, {}}, Span{7, -3}), "span = (7, -3)");
}

TEST_CASE("a user's name reaches the program byte for byte") {
  CHECK(launch::describe<built::min>().parameters[0].name == "a \"*/ ?\?/ \\ \n \xff");
}
