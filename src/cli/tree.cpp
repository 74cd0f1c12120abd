// Defines the commands `tree` and `why`, which draw the dependency graph in opposite directions.
#include <fmt/core.h>

#include <set>

#include "gpuenv/lock/graph.hpp"
#include "gpuenv/workflow/environment.hpp"
#include "gpuenv/workflow/targets.hpp"
#include "gpuenv/workflow/why.hpp"
#include "options.hpp"

namespace gpuenv::cli {
namespace {

using Edges = std::vector<std::vector<lock::Edge>>;

/// Returns the target of a named environment, or else of the project's lockfile, or else of the active environment.
lock::Target read_target(const Invocation& invocation, const std::string& name) {
  const Arguments& arguments = invocation.arguments;
  const workflow::EnvironmentChoice choice{name, arguments.value("--env")};
  if (!name.empty() || (!arguments.has("--file") && !(workflow::means_local_project(choice, invocation.settings) &&
                                                      fs::exists(lock::path_beside(project_file(arguments)))))) {
    return workflow::named_environment(choice, invocation.settings).read_target();
  }
  const lock::Lockfile lock = lock::in_environment(lock::read_lockfile(lock::path_beside(project_file(arguments))),
                                                   environment_name(arguments));
  return workflow::named_target(lock, target_name(invocation), invocation.console);
}

/// Prints trees along `edges`, which lead either to dependencies or to dependents. A package is expanded only the first
/// time, and is marked with a star after that, which also ends cycles. `verb` precedes each requirement.
class Drawing {
 public:
  Drawing(const lock::Target& target, const Edges& edges, const char* verb)
      : target_(target), edges_(edges), verb_(verb) {}

  [[nodiscard]] bool has(std::size_t index) const { return drawn_.contains(index); }

  /// Prints a package and its subtree. `lead` begins the package's own line, and `indent` the lines below it.
  void draw(std::size_t index, const std::string& lead = "", const std::string& indent = "",
            const std::string& requirement = "") {
    const lock::Package& package = target_.packages[index];
    const bool is_first = drawn_.insert(index).second;
    const bool says_more = !requirement.empty() && (*verb_ != '\0' || requirement != package.name);
    print(fmt::format("{}{} {}{}{}\n", lead, package.name, package.version,
                      says_more ? fmt::format(" ({}{})", verb_, requirement) : "",
                      is_first || edges_[index].empty() ? "" : " *"));
    for (std::size_t i = 0; is_first && i < edges_[index].size(); ++i) {
      const bool is_last = i + 1 == edges_[index].size();
      draw(edges_[index][i].other, indent + (is_last ? "└─ " : "├─ "), indent + (is_last ? "   " : "│  "),
           edges_[index][i].requirement);
    }
  }

 private:
  const lock::Target& target_;
  const Edges& edges_;
  const char* verb_;
  std::set<std::size_t> drawn_;
};

Value node_json(const lock::Target& target, const lock::Graph& graph, std::size_t index) {
  const auto listed = [&](const std::vector<lock::Edge>& edges) {
    Value list = Value::list();
    for (const lock::Edge& edge : edges) {
      list.push(Value::map().set("name", target.packages[edge.other].name).set("requirement", edge.requirement));
    }
    return list;
  };
  const lock::Package& package = target.packages[index];
  Value node =
      Value::map().set("name", package.name).set("version", package.version).set("kind", to_string(package.kind()));
  return node.set("needs", listed(graph.needs[index])).set("needed_by", listed(graph.needed_by[index]));
}

int run_tree(const Invocation& invocation) {
  const lock::Target target = read_target(invocation, invocation.arguments.value("NAME"));
  const lock::Graph graph = lock::graph_of(target);
  if (invocation.json()) {
    Value packages = Value::list();
    for (std::size_t i = 0; i < target.packages.size(); ++i) packages.push(node_json(target, graph, i));
    print_json(Value::map().set("target", target.name).set("packages", std::move(packages)));
    return 0;
  }
  Drawing drawing(target, graph.needs, "");
  // The first round starts from the packages that nothing needs. The second finds cycles that no such root reaches.
  for (const bool only_roots : {true, false}) {
    for (std::size_t i = 0; i < target.packages.size(); ++i) {
      if (!drawing.has(i) && (!only_roots || graph.needed_by[i].empty())) drawing.draw(i);
    }
  }
  return 0;
}

int run_why(const Invocation& invocation) {
  const std::string asked = invocation.arguments.value("PACKAGE");
  if (asked.empty()) throw Error(Failure::input, "name a package");
  const lock::Target target = read_target(invocation, invocation.arguments.value("--name"));
  const lock::Graph graph = lock::graph_of(target);
  Drawing drawing(target, graph.needed_by, "needs ");
  Value found = Value::list();
  for (const std::size_t i : workflow::packages_named(asked, target)) {
    found.push(node_json(target, graph, i));
    if (invocation.json()) continue;
    drawing.draw(i);
    if (graph.needed_by[i].empty()) {
      print("No other package needs it: the manifest, or its framework's recipe, asks for it.\n");
    }
  }
  if (invocation.json()) print_json(Value::map().set("target", target.name).set("packages", std::move(found)));
  return 0;
}

std::vector<Option> with_lock_options(std::vector<Option> options) {
  options.insert(options.end(),
                 {{"-f,--file", "FILE", "The project's manifest or lockfile (default: gpuenv.yaml)"},
                  {"--target", "NAME", "The lockfile's target to show (default: GPUENV_TARGET, else the first)"},
                  env_option(),
                  json_option()});
  return options;
}

}  // namespace

Command tree_command() {
  return {
      "tree",
      "Show the dependency tree; * marks a package whose dependencies are shown above",
      with_lock_options(
          {{"NAME", "", "The environment to read (default: this directory's lockfile, else the active environment)"}}),
      {"gpuenv tree"},
      run_tree};
}

Command why_command() {
  return {"why",
          "Show which packages depend on a package",
          with_lock_options(
              {{"PACKAGE", "", "The package, framework or component to trace"},
               {"-n,--name", "NAME",
                "The environment to read (default: this directory's lockfile, else the active environment)"}}),
          {"gpuenv why protobuf"},
          run_why};
}

}  // namespace gpuenv::cli
