#include "compiler_node.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "conda_node.hpp"
#include "pypi_node.hpp"

namespace gpuenv::resolve {
namespace {

/// Those that the manifest adds too, such as libnpp-dev.
bool is_of_condas_toolkit(const lock::Package& package) {
  const auto starts = [&](const char* start) { return package.name.starts_with(start); };
  return package.is_conda() && (starts("cuda-") || starts("libcu") || starts("libnv") || starts("libnpp")) &&
         std::any_of(package.depends.begin(), package.depends.end(),
                     [](const std::string& spec) { return conda::spec_name(spec) == "cuda-version"; });
}

}  // namespace

void CompilerNode::introduce() {
  const auto lacking = [&](Strings recipe::Compiler::*packages) {
    return cuda_.where([&](std::size_t i) {
      const recipe::Compiler* compiler = search().problem().book().compiler(cuda_.release(i).series);
      return compiler == nullptr || (packages != nullptr && (compiler->*packages).empty());
    });
  };
  search().require({this, all()}, cuda_, cuda_.all());
  search().forbid({.subject = &cuda_,
                   .versions = lacking(nullptr),
                   .statement = "has no nvcc that gpuenv can install",
                   .cause = "cuda-mismatch"},
                  {in(all())});
  search().forbid({&cuda_, lacking(&recipe::Compiler::conda)}, {in(only(conda))});
  search().forbid({&cuda_, lacking(&recipe::Compiler::wheels)}, {in(only(wheels))});
  // Programs are linked against a whole runtime, which one inside a framework's wheel is not.
  search().forbid({this, all()}, {supply_.in(supply_.among({SupplyNode::bundled, SupplyNode::incidental}))});
  search().forbid({this, only(wheels)}, {supply_.in(~supply_.among({SupplyNode::declared, SupplyNode::wheels}))});
  search().forbid({this, only(conda)}, {supply_.in(supply_.only(SupplyNode::archives))});
  state_archives_are_a_last_resort(search(), *this, archives);
}

/// NVIDIA's wheels have headers, and conda's cudatoolkit has none.
ArchiveQuery CompilerNode::query(const Choices& so_far) const {
  const Dotted& series = cuda_.release(so_far.of(cuda_.id).value()).series;
  return {"cuda", series, series, supply_.provider(so_far) == lock::Provider::conda, true};
}

void CompilerNode::require_conda(std::size_t release, const std::string& spec, const std::vector<Term>& conditions) {
  const std::string text = replace_all(spec, "{platform}", to_string(search().problem().host.platform));
  const auto parsed = conda::MatchSpec::parse(text);
  if (!parsed) throw Error(Failure::input, "a table of compilers has '" + text + "', which is no conda package spec");
  CondaNode& package = conda_node(search(), parsed->name());
  // Windows has no stub of the driver.
  if (package.size() == 0 && !is_linux(search().problem().host.platform) && contains(text, "driver")) return;
  package.be_required({&cuda_, cuda_.only(release), "compiles with the conda package " + text},
                      package.matching(*parsed), "", conditions);
}

void CompilerNode::examine(std::size_t candidate, const Choices& so_far) {
  const std::size_t release = so_far.of(cuda_.id).value();
  const std::size_t runtime = so_far.of(supply_.id).value();
  if (search().is_planning() || !stated_.insert(fmt::format("{} {} {}", candidate, release, runtime)).second) return;
  const recipe::Release& cuda = cuda_.release(release);
  const recipe::Compiler& compiler = *search().problem().book().compiler(cuda.series);
  const Term condition = in(only(candidate));
  if (candidate == archives && find_archives(search(), query(so_far)).packages.empty()) {
    search().forbid({&cuda_, cuda_.only(release), fmt::format("has no nvcc at the source '{}'", archive_source)},
                    {condition, supply_.in(supply_.only(runtime))});
    return;
  }
  for (const std::string& name : candidate == wheels ? compiler.wheels : Strings()) {
    const python::Requirement wheel{cuda.wheel(name), {}, python::Range::parse(cuda.series.str()).value().specifiers};
    require_project(search(), {&cuda_, cuda_.only(release), "compiles with the wheel " + wheel.brief()}, wheel,
                    {condition});
  }
  for (const std::string& name : candidate == conda ? compiler.conda : Strings()) {
    require_conda(release, name == compiler.conda.front() ? name + " " + cuda.series.str() + ".*" : name, {condition});
  }
  for (const std::string& name :
       candidate == conda && runtime == SupplyNode::conda ? compiler.development : Strings()) {
    require_conda(release, name, {condition, supply_.in(supply_.only(runtime))});
  }
  // On Windows nvcc takes Microsoft's compiler, which no source has.
  if (!is_linux(search().problem().host.platform)) return;
  require_conda(release, fmt::format("gxx <{}", compiler.gcc + 1), {in(all())});
  for (const std::string& spec : compiler.host) require_conda(release, spec, {in(all())});
}

void CompilerNode::record(std::size_t candidate, const Choices& solution, Draft& draft) {
  const recipe::Release& cuda = cuda_.release(solution.of(cuda_.id).value());
  const std::array origins{lock::Provider::wheels, lock::Provider::conda, lock::Provider::archives};
  draft.stack.push_back(
      {.name = name(), .title = name(), .version = cuda.series.str(), .origin = to_string(origins.at(candidate))});
  if (search().is_planning()) return;
  draft.target.full_toolkit = true;
  if (candidate == archives) record_archives(search(), find_archives(search(), query(solution)), true, draft);
  Strings projects = candidate == wheels ? search().problem().book().compiler(cuda.series)->wheels : Strings();
  for (std::string& name : projects) name = cuda.wheel(name);
  for (lock::Package& package : draft.target.packages) {
    if (is_of_condas_toolkit(package) || (package.is_python() && contains(projects, package.name))) {
      package.toolkit = true;
    }
  }
}

}  // namespace gpuenv::resolve
