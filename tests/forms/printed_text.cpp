#include "codegen/opencl/code.hpp"
#include "codegen/opencl/names.hpp"
#include "tests/corpus/corpus.hpp"
#include "tests/forms/both_forms.hpp"

namespace forms {

TEST_CASE("names are kept where they can be, and never hide anything") {
  codegen::opencl::Names names;
  names.open_scope();
  CHECK(names.scoped("partial") == "partial");
  CHECK(names.scoped("partial") == "partial_2");
  CHECK(names.scoped("N") == "N");
  for (const std::string taken : {"local", "uint16", "float4x4", "sqrt", "dot", "NAN", "size_t",
                                  "get_local_id", "cl_khr_fp64", "my_barrier"}) {
    CHECK(names.scoped(taken) == taken + '_');
  }
  CHECK(names.scoped("__a b;\n") == "a_b_");
  CHECK(names.scoped("9") == "v9");
  names.open_scope();
  CHECK(names.scoped("k") == "k");
  names.close_scope();
  CHECK(names.global("k") == "k_2");
  CHECK(names.scoped("k") == "k");
}

TEST_CASE("text in a comment stays in the comment") {
  CHECK(codegen::opencl::comment_text("a\nb\\ ?\?/ barrier(") == "a_b_ ?/ barrier (");
}

TEST_CASE("parentheses stand where C needs them or people do") {
  using codegen::opencl::infix;
  const auto sum = infix({"a"}, "+", {"b"});
  CHECK(infix(sum, "-", sum).text == "a + b - (a + b)");
  CHECK(infix(sum, "<", infix(sum, "*", {"c"})).text == "a + b < (a + b) * c");
  CHECK(infix(infix(sum, "&", {"c"}), "==", {"0"}).text == "((a + b) & c) == 0");
  CHECK(infix(infix({"p"}, "&&", {"q"}), "||", {"r"}).text == "(p && q) || r");
}

TEST_CASE("a buffer through which items talk is not restrict") {
  const std::string source =
      source_of(kernel("talk", in<int>("x"), inout<int>("t"), [](Group& g, auto x, auto t) {
        g.launch(groups(1), items(64));
        g.require(x.size() == 64 && t.size() == 128);
        g.phase([&](Item i) { t[i] = x[i]; });
        g.phase([&](Item i) { t[64 + i] = t[63 - i]; });
      }));
  CHECK(occurrences(source, "const __global int* restrict x,") == 1);
  CHECK(occurrences(source, "__global int* t,") == 1);
  CHECK(occurrences(source, "barrier(") == 1);
  CHECK(occurrences(source, "barrier(CLK_GLOBAL_MEM_FENCE);") == 1);
  CHECK(occurrences(source, "reqd_work_group_size(64, 1, 1)") == 1);
  CHECK(occurrences(source, "t.size() == 128") > 0);
  CHECK(occurrences(source, "tests/") == 0);
}

TEST_CASE("an item's own element is read once, and under its guard, before a loop of barriers") {
  const codegen::Lowered lowered = codegen::lower(corpus::entry("n_body").kernel, Target::portable);
  const std::string source =
      codegen::print_opencl(lowered.kernel, lowered.report, Target::portable).text;
  CHECK(occurrences(source, "bodies[global_x]") == 1);
  CHECK(source.find("global_x < bodies_size") < source.find("bodies[global_x]"));
  CHECK(source.find("bodies[global_x]") < source.find("for ("));
}

TEST_CASE("a run is one aligned access only where its start is a multiple of its length") {
  const auto rows = [](int multiple) {
    return kernel("rows", in<float, 2>("a"), out<float>("y"), [=](Group& g, auto a, auto y) {
      g.launch(groups(a.extent(0)), items(8));
      g.require(a.extent(1) >= 32 && a.extent(1) % multiple == 0 && y.size() == 32 * g.count());
      g.phase([&](Item i) { store(y, 4 * i.global(), load<4>(a, g.id(), 4 * i)); });
    });
  };
  CHECK(occurrences(source_of(rows(4)), "vload4") == 0);
  CHECK(occurrences(source_of(rows(2)), "vload4") == 1);
  CHECK(occurrences(source_of(rows(2)), "vstore4") == 0);
}

}  // namespace forms
