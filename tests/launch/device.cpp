#include "support.hpp"

using namespace phasecl;

TEST_CASE("PHASECL_DEVICE picks by position, type or name") {
  const cl::Device first = all_devices().at(0);
  for (const std::string& choice :
       {std::string("0"), launch::type_of(first),
        launch::lower_case(launch::name_of(first)).substr(1)}) {
    const ScopedSetting setting("PHASECL_DEVICE", choice);
    CHECK(default_queue().getInfo<CL_QUEUE_DEVICE>()() == first());
    CHECK(default_queue()() == default_queue()());
  }
}

TEST_CASE("a PHASECL_DEVICE that matches nothing gets the list of devices") {
  for (const char* choice : {"abacus", "99999999999999999999999"}) {
    const ScopedSetting setting("PHASECL_DEVICE", choice);
    CHECK_REFUSED(default_queue(), choice);
    CHECK_REFUSED(default_queue(), launch::name_of(all_devices().at(0)).c_str());
  }
}
