#include "install_plan.hpp"

#include <fmt/core.h>

#include "console.hpp"

namespace gpuenv::cli {

void print_install_plan(const install::InstallPlan& plan) {
  const install::InstallRequest& request = plan.request;
  const std::string destination = request.is_standalone() ? request.standalone.string() : request.name;
  if (plan.existing) {
    const std::string generation =
        request.is_standalone() ? "" : fmt::format("generation {} of ", plan.existing->number);
    print(fmt::format("Would {} {}{}\n", plan.action == install::Action::unchanged ? "keep" : "switch to", generation,
                      destination));
  } else {
    std::uint64_t bytes = 0;
    std::vector<Strings> rows;
    for (const lock::Package& package : plan.downloads) {
      bytes += package.size;
      rows.push_back({package.source(), format_bytes(package.size), package.file});
    }
    print(fmt::format("Would install {} into {}, and fetch {} ({})\n",
                      counted(request.target().packages.size(), "package"), destination, counted(rows.size(), "file"),
                      format_bytes(bytes)));
    print_table(rows, "  ");
  }
  for (const lock::Package& package : plan.damaged) {
    print("Would replace " + package.file + " in the store, where it is damaged\n");
  }
  if (plan.compiles) print("Would compile bytecode\n");
}

}  // namespace gpuenv::cli
