#include "codegen/generator/prove.hpp"

#include <fmt/core.h>

#include <atomic>
#include <future>
#include <optional>

#include <phasecl/error.hpp>

#include "codegen/generator/header.hpp"
#include "codegen/generator/json.hpp"
#include "codegen/generator/names.hpp"
#include "codegen/page/page.hpp"
#include "codegen/program.hpp"

namespace phasecl::generator {
namespace {

Place place_of(Location where, std::string label = {}) {
  return {where.file, where.line, std::move(label)};
}

/// A `UsageError` reads "file:line: error: message".
Outcome misuse(const std::string& kernel, Place where, std::string message) {
  constexpr std::string_view mark = ": error: ";
  const std::size_t end = message.find(mark);
  if (const std::size_t colon = message.rfind(':', end - 1);
      end != std::string::npos && colon != std::string::npos) {
    where = {message.substr(0, colon), std::atoi(&message[colon + 1])};
    message.erase(0, end + mark.size());
  }
  return failure(kernel, where, "usage", message);
}

Outcome not_proved(const Report& report, const Place& where) {
  Outcome outcome{report.kernel, where, {}, report.text(), report.text(Colour::on)};
  for (const Fault& fault : report.faults) {
    Finding& finding = outcome.findings.emplace_back();
    finding.rule = name_of(fault.kind);
    finding.message = fault.cure.empty() ? fault.message : fault.message + "\n" + fault.cure;
    for (const FaultSite& site : fault.sites) {
      finding.places.push_back(place_of(site.where, site.action + " " + site.expression));
    }
    if (finding.places.empty()) finding.places.push_back(where);
  }
  if (outcome.findings.empty()) outcome.findings.push_back({"unknown", outcome.errors, {where}});
  outcome.files[report.kernel + ".json"] = report.json();
  return outcome;
}

Outcome prove(const ir::Kernel& kernel, const Place& where, const Options& options) {
  std::vector<Target> targets = {Target::portable, Target::cpu};
  if (codegen::has_nvidia_form(kernel)) targets.push_back(Target::nvidia);

  const auto with_page = [&](Outcome outcome, const codegen::Lowered& lowered) {
    if (options.html) outcome.files[kernel.name + ".html"] = codegen::print_page(kernel, lowered);
    return outcome;
  };
  std::vector<codegen::Lowered> forms;
  launch::Program program = codegen::program_for(kernel);
  for (const Target target : targets) {
    const codegen::Lowered& lowered = forms.emplace_back(codegen::lower(kernel, target));
    if (lowered.report.verdict != Verdict::proved) {
      // The page shows the portable form, so it has nothing to say of another's fault.
      const Outcome outcome = not_proved(lowered.report, where);
      return target == Target::portable ? with_page(outcome, lowered) : outcome;
    }
    codegen::add_form(program, lowered, target);
  }

  Outcome outcome{kernel.name, where};
  for (const launch::Form& form : program.forms) {
    outcome.files[source_file(kernel.name, form.target)] = form.source;
  }
  outcome.files[kernel.name + ".json"] = print_json(kernel, forms.front().report, program);
  outcome.launcher = print_launcher(kernel, program, options.name_space);
  return with_page(outcome, forms.front());
}

/// No kernel's failure keeps the others from being reported.
Outcome try_to_prove(const AnyKernel& kernel, const Place& where, const Options& options) {
  try {
    const ir::Kernel& recorded = kernel.ir();
    if (is_cpp_name(recorded.name)) return prove(recorded, where, options);
    return failure(
        recorded.name, where, "usage",
        fmt::format("the kernel's name \"{}\" is a C++ keyword, so it cannot name its class",
                    recorded.name));
  } catch (const UsageError& error) {
    return misuse(kernel.name(), where, error.what());
  } catch (const std::exception& error) {
    return failure(kernel.name(), where, "internal", error.what());
  }
}

}  // namespace

std::vector<Outcome> prove_all(const std::vector<Export>& kernels, const Options& options) {
  // The user's code runs on one thread.
  std::vector<Outcome> outcomes(kernels.size());
  std::vector<std::optional<AnyKernel>> made(kernels.size());
  for (std::size_t k = 0; k < kernels.size(); ++k) {
    try {
      made[k] = kernels[k].make();
    } catch (const std::exception& error) {
      outcomes[k] = failure("", place_of(kernels[k].where), "usage",
                            fmt::format("making this kernel threw: {}", error.what()));
    }
  }

  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t k = next++; k < kernels.size(); k = next++) {
      if (made[k]) outcomes[k] = try_to_prove(*made[k], place_of(kernels[k].where), options);
    }
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min<std::size_t>(options.jobs, kernels.size())) {
    helpers.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& helper : helpers) helper.get();
  return outcomes;
}

}  // namespace phasecl::generator
