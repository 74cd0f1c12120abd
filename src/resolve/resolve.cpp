#include "gpuenv/resolve/resolve.hpp"

#include <algorithm>

#include <fmt/core.h>
#include "distributions.hpp"

namespace gpuenv::resolve {
namespace {

/// The target's own pins come first; then targets share versions where they can.
std::vector<lock::Package> pins_for(const std::string& name, const lock::Lock& so_far, const lock::Lock* previous) {
  std::vector<lock::Package> own;
  std::vector<lock::Package> others;
  for (const lock::Lock* lock : {&so_far, previous}) {
    if (lock == nullptr) continue;
    for (const lock::Target& target : lock->targets) {
      auto& pins = target.name == name ? own : others;
      pins.insert(pins.end(), target.packages.begin(), target.packages.end());
    }
  }
  own.insert(own.end(), others.begin(), others.end());
  return own;
}

/// The headers of a file outrank its name, so the wish becomes the version that they state.
lock::Package read_file_wish(const std::string& component, manifest::Target& target, const lock::Lock* previous,
                             Places& places) {
  manifest::ComponentWish& wish = target.wishes.components.at(component);
  const std::vector<lock::Package> pins = pins_for(target.name, {}, previous);
  const lock::Package* pin = lock::find_package(pins, false, component);
  try {
    Places::Supplied supplied =
        places.read_supplied(component, wish.file, pin != nullptr && pin->location == wish.file ? pin : nullptr);
    if (const std::string platform = to_string(target.host.platform);
        !supplied.platform.empty() && supplied.platform != platform) {
      throw Error(Failure::no_solution,
                  fmt::format("{} is for {}, not for {}", supplied.package.file, supplied.platform, platform))
          .with_cause("platform-unsupported");
    }
    wish.version.range = python::Range::parse(supplied.package.version).value_or(python::Range{});
    wish.built_for = supplied.built_for;
    return std::move(supplied.package);
  } catch (const Error& error) {
    throw error.at(wish.version.where);
  }
}

}  // namespace

lock::Lock resolve(const manifest::Manifest& manifest, const std::vector<manifest::Target>& targets,
                   const lock::Lock* previous, const Services& services) {
  Distributions distributions(services);
  std::vector<Problem> problems;
  // What the recipes alone rule out is refused before any source is contacted.
  for (manifest::Target target : targets) {
    std::map<std::string, lock::Package> files;
    for (const auto& [component, wish] : target.wishes.components) {
      if (wish.file.empty() || target.host.cpu_only) continue;
      files[component] = read_file_wish(component, target, previous, distributions.places());
    }
    if (const Plan planned = plan(manifest, target); planned.refusal) throw Error(*planned.refusal);
    problems.push_back(problem_of(manifest, target));
    problems.back().files = std::move(files);
  }
  lock::Lock lock{manifest.name, manifest.fingerprint};
  for (const manifest::Target& target : targets) {
    Problem& problem = problems[lock.targets.size()];
    problem.pins = pins_for(target.name, lock, previous);
    lock.targets.push_back(solve(problem, distributions));
    lock.targets.back().name = target.name;
  }
  return lock;
}

}  // namespace gpuenv::resolve
