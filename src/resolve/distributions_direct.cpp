// Projects from a folder, a file, a URL or a repository. Each becomes the one file of its project.
#include <fmt/core.h>

#include <algorithm>

#include "distributions.hpp"

namespace gpuenv::resolve {
namespace {

/// A name for it in the inventory and the logs. An archive keeps its ending, which tells its format.
std::string label_of(const lock::Package& package) {
  if (package.kind == lock::Kind::wheel) return package.file;
  if (package.kind != lock::Kind::sdist) return package.name + "-" + package.version;
  return python::normalize_name(package.file).starts_with(package.name) ? package.file
                                                                        : package.name + "-" + package.file;
}

}  // namespace

Places& Distributions::places() const {
  if (services_.places == nullptr) throw Error(Failure::input, "this caller resolves from sources only");
  return *services_.places;
}

const Distributions::Direct* Distributions::direct_of(const python::IndexFile& file) const {
  const auto found = file.page.empty() ? directs_.find(file.link) : directs_.end();
  return found == directs_.end() ? nullptr : &found->second;
}

const python::IndexFile& Distributions::direct(const Problem& problem, const manifest::DirectWish& wish,
                                               const conda::Record& python) {
  const std::string key = fmt::format("direct {} {} {} {}", wish.location, wish.ref, wish.subdirectory, wish.editable);
  if (const auto known = directs_.find(key); known != directs_.end()) return known->second.file;
  const auto pin = std::find_if(problem.pins.begin(), problem.pins.end(), [&](const lock::Package& each) {
    return each.location == lock::location_of(wish) && each.ref == wish.ref && each.subdirectory == wish.subdirectory;
  });
  try {
    Places::Project fetched = places().fetch_project(wish, pin != problem.pins.end() ? &*pin : nullptr);
    Direct& found = directs_[key] = {std::move(fetched), {.link = key}};
    lock::Package& package = found.project.package;
    const python::Metadata stated = python::Metadata::parse(found.project.inspection.metadata);
    package.name = stated.name.empty() ? wish.requirement.project() : python::normalize_name(stated.name);
    found.file.file = package.file;
    found.file.parsed = python::FileName::parse_wheel(package.file).value_or(python::FileName{package.name});
    found.file.parsed.version = python::Version::parse(stated.version).value_or(found.file.parsed.version);

    const python::Metadata& read = metadata(problem, "", found.file, python);
    const auto version = python::Version::parse(read.version);
    if (!version || !manifest::is_valid_name(read.name)) {
      throw Error(Failure::input, wish.location + " does not state a project's name and version");
    }
    package.name = found.file.parsed.project = python::normalize_name(read.name);
    if (package.kind != lock::Kind::wheel) found.file.parsed.version = *version;
    package.version = found.file.parsed.version.str();
    package.file = found.file.file = label_of(package);
    if (!wish.requirement.name.empty() && wish.requirement.project() != package.name) {
      throw Error(Failure::input, fmt::format("{} is {}, not {}", wish.location, package.name, wish.requirement.name));
    }
    return found.file;
  } catch (const Error& error) {
    throw error.location().file.empty() ? error.at(wish.where) : error;
  }
}

}  // namespace gpuenv::resolve
