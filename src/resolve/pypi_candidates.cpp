// Which releases a Python project has, and which file serves each.
#include <fmt/core.h>

#include <algorithm>

#include "framework_node.hpp"
#include "pypi_node.hpp"

namespace gpuenv::resolve {
namespace {

/// A yanked file serves only who names its release exactly, or has it locked (PEP 592).
bool may_use_yanked(const Problem& problem, const python::IndexFile& file) {
  const auto names_it = [&](const python::SpecifierSet& specifiers) {
    return specifiers.is_exact_pin() && specifiers.contains(file.parsed.version);
  };
  const auto& pip = problem.wishes.pip;
  const auto& frameworks = problem.wishes.frameworks;
  const lock::Package* pin = problem.pin(false, file.parsed.project);
  return (pin != nullptr && pin->file == file.file) ||
         std::any_of(pip.begin(), pip.end(),
                     [&](const auto& wish) {
                       return wish.requirement.project() == file.parsed.project &&
                              names_it(wish.requirement.specifiers);
                     }) ||
         std::any_of(frameworks.begin(), frameworks.end(), [&](const auto& wish) {
           return wish.project == file.parsed.project && names_it(wish.version.range.specifiers);
         });
}

template <class Predicate>
bool any_file(const PypiNode::Release& release, Predicate holds) {
  return std::any_of(release.files.begin(), release.files.end(),
                     [&](const python::IndexFile* file) { return holds(*file); });
}

}  // namespace

PypiNode::PypiNode(Search& search, std::string project)
    : Node(search),
      project_(std::move(project)),
      source_(search.lessons().direct.contains(project_) ? search.problem().index_of(project_)
                                                         : index_of(search, project_)),
      framework_(framework_of(search.problem(), project_)),
      pin_(search.problem().pin(false, project_)) {
  if (pin_ != nullptr) pinned_version_ = python::Version::parse(pin_->version);
  if (const auto direct = search.lessons().direct.find(project_); direct != search.lessons().direct.end()) {
    add_direct_release(*direct->second);
  } else {
    add_index_releases(source_);
    if (framework_ != nullptr) add_framework_releases();
  }
  std::stable_sort(releases_.begin(), releases_.end(),
                   [](const Release& a, const Release& b) { return a.version > b.version; });
  add_conda_releases();
}

/// A framework's wheel is the build that its label names, wherever it lies.
void PypiNode::add_direct_release(const python::IndexFile& file) {
  const Problem& problem = search().problem();
  const recipe::Release* build =
      framework_ == nullptr ? nullptr
                            : framework_->build_of(file.parsed.version, project_, std::nullopt, problem.host.platform);
  releases_.push_back({.version = file.parsed.version,
                       .files = {&file},
                       .index = build != nullptr ? index_in(problem, *build, project_) : source_});
  source_ = file.file;
}

void PypiNode::add_index_releases(const std::string& index) {
  const Problem& problem = search().problem();
  std::map<python::Version, Release> by_version;
  try {
    for (const python::IndexFile& file : search().catalog().index(index).files(project_)) {
      if (problem.manifest.exclude_newer &&
          manifest::parse_day(file.uploaded).value_or(0) > *problem.manifest.exclude_newer) {
        continue;
      }
      Release& release =
          by_version
              .try_emplace(file.parsed.version, Release{.version = file.parsed.version, .yanked = true, .index = index})
              .first->second;
      release.yanked = release.yanked && file.yanked;
      if (!file.yanked || may_use_yanked(problem, file)) release.files.push_back(&file);
    }
  } catch (const Error& error) {
    throw source_error(error, index);
  }
  for (auto& [version, release] : by_version) releases_.push_back(std::move(release));
}

void PypiNode::add_framework_releases() {
  const Problem& problem = search().problem();
  std::set<std::string> opened;
  for (const recipe::Release& build : framework_->releases) {
    const std::string index = index_in(problem, build, project_);
    if (index == source_ || !has_project(build, project_) || !suits(build, problem.host)) continue;
    if (!search().lessons().opened_indexes.contains(index)) {
      const python::SpecifierSet versions = versions_in(build, project_);
      const python::Version version =
          versions.clauses.empty() ? python::Version::of(build.series) : versions.clauses.front().version;
      releases_.push_back({.version = version, .index = index, .awaits = &build});
    } else if (opened.insert(index).second) {
      add_index_releases(index);
    }
  }
  // Those indexes also hold other builds, nightlies and copies of PyPI's files.
  std::erase_if(releases_, [&](const Release& each) {
    return opened.contains(each.index) &&
           std::none_of(framework_->releases.begin(), framework_->releases.end(), [&](const recipe::Release& build) {
             return suits(build, problem.host) &&
                    holds(problem, *framework_, build, {project_, each.version, each.index});
           });
  });
}

void PypiNode::add_conda_releases() {
  const auto twin = search().lessons().from_conda.find(project_);
  if (twin == search().lessons().from_conda.end()) return;
  conda_twin_ = &conda_node(search(), twin->second);
  std::set<python::Version, std::greater<>> versions;
  for (std::size_t i = 0; i < conda_twin_->size(); ++i) {
    if (conda_twin_->installs_python_project(i)) versions.insert(conda_twin_->python_version(i));
  }
  for (const python::Version& version : versions) {
    // conda's metadata has no extras, so those are read from the index's files of the same version.
    const auto published = std::find_if(releases_.begin(), releases_.end(), [&](const Release& release) {
      return release.version == version && release.index == source_;
    });
    Release release{version, published != releases_.end() ? published->files : decltype(Release::files)(), false, true,
                    source_};
    releases_.push_back(std::move(release));
  }
}

void PypiNode::introduce() {
  if (conda_twin_ != nullptr) link_to_conda();
  state_unusable_releases();
}

/// The project comes from conda exactly when conda installs it, and then at conda's version.
void PypiNode::link_to_conda() {
  std::map<python::Version, CandidateSet> builds;
  for (std::size_t i = 0; i < conda_twin_->size(); ++i) {
    if (conda_twin_->installs_python_project(i)) {
      builds.try_emplace(conda_twin_->python_version(i), conda_twin_->size()).first->second.insert(i);
    }
  }
  for (std::size_t i = 0; i < size(); ++i) {
    if (!release(i).from_conda) continue;
    const CandidateSet& same = builds.at(release(i).version);
    search().require({this, only(i)}, *conda_twin_, same);
    search().require({conda_twin_, same, "from " + conda_twin_->source() + " is also the Python project " + project_},
                     *this, only(i));
  }
}

void PypiNode::state_unusable_releases() {
  Interpreters& pythons = search().interpreters();
  const gpu::HostFacts& host = search().problem().host;
  const python::TagOrder platform({.platform = host.platform, .glibc = host.glibc.value_or(manifest::default_glibc())});
  CandidateSet yanked(size());
  CandidateSet foreign(size());
  std::map<std::string, CandidateSet> by_python_range;
  for (std::size_t i = 0; i < size(); ++i) {
    const Release& each = release(i);
    if (each.from_conda || each.awaits != nullptr) continue;
    if (each.files.empty()) {
      yanked.insert(i);
    } else if (!any_file(each, [&](const auto& file) {
                 return !file.parsed.is_wheel() || platform.fits_platform(file.parsed.tags);
               })) {
      foreign.insert(i);
    } else if (const std::string& range = each.files.front()->requires_python;
               !any_file(each, [&](const auto& file) { return file.requires_python != range; })) {
      by_python_range.try_emplace(range, size()).first->second.insert(i);
    }
  }
  search().forbid({.subject = this,
                   .versions = yanked,
                   .statement = "was yanked",
                   .hint = "a yanked release is used only when the manifest pins it with '=='",
                   .incidental = true});
  const std::string place = to_string(host.platform) + (host.glibc ? " with glibc " + host.glibc->str() : "");
  search().forbid({.subject = this,
                   .versions = foreign,
                   .statement = "has no wheel for " + place + ", and no source distribution",
                   .cause = "platform-unsupported"});
  for (const auto& [text, releases] : by_python_range) {
    const python::SpecifierSet& range = python_range(text);
    search().forbid(
        {.subject = this,
         .versions = releases,
         .statement = "needs Python " + range.str(),
         .object = &pythons.node(),
         .cause = "python-mismatch"},
        {pythons.node().in(pythons.where([&](const Python& python) { return !python.interpreter.satisfies(range); }))});
  }
}

/// Rules out, in one step, every release without a file for this ABI. Returns whether `candidate` is one.
bool PypiNode::state_missing_wheels(std::size_t candidate, const Python& python) {
  const std::string abi = python.interpreter.abi();
  const auto [entry, added] = without_files_.try_emplace(abi);
  if (added) {
    Interpreters& pythons = search().interpreters();
    const python::TagOrder& tags = pythons.tags(python);
    entry->second = where([&](std::size_t i) {
      return !release(i).from_conda && !release(i).files.empty() && !any_file(release(i), [&](const auto& file) {
        return !file.parsed.is_wheel() || tags.rank(file.parsed.tags);
      });
    });
    const std::string statement = fmt::format("has no wheel for Python {}{}, and no source distribution",
                                              python.interpreter.minor(), python.interpreter.free_threaded ? "t" : "");
    search().forbid(
        {.subject = this,
         .versions = entry->second,
         .statement = statement,
         .object = &pythons.node(),
         .cause = "python-mismatch"},
        {pythons.node().in(pythons.where([&](const Python& other) { return other.interpreter.abi() == abi; }))});
  }
  return entry->second.contains(candidate);
}

/// The locked file if it still serves; else the wheel with the best tag; else a source distribution. A
/// wheel that older systems run comes before one that they do not, since teammates share the lock.
const python::IndexFile* PypiNode::best_file(std::size_t candidate, const Python& python) {
  const python::TagOrder& tags = search().interpreters().tags(python);
  const auto merit = [&](const python::IndexFile& file) {
    const auto rank = tags.rank(file.parsed.tags);
    const bool portable = python::glibc_needed(file.parsed.tags).value_or(Dotted()) <= manifest::default_glibc();
    return std::tuple(pin_ != nullptr && pin_->file == file.file, !file.yanked, rank.has_value(), portable,
                      ~rank.value_or(0), file.parsed.build, file.file.ends_with(".tar.gz"), file.file);
  };
  const python::IndexFile* best = nullptr;
  for (const python::IndexFile* file : release(candidate).files) {
    if ((file->parsed.is_wheel() && !tags.rank(file->parsed.tags)) ||
        !python.interpreter.satisfies(python_range(file->requires_python))) {
      continue;
    }
    if (best == nullptr || merit(*file) > merit(*best)) best = file;
  }
  return best;
}

const python::SpecifierSet& PypiNode::python_range(const std::string& text) {
  const auto [entry, added] = python_ranges_.try_emplace(text);
  if (added) entry->second = python::SpecifierSet::repair(text).value_or(python::SpecifierSet{});
  return entry->second;
}

CandidateSet PypiNode::matching(const python::SpecifierSet& specifiers) const {
  return where([&](std::size_t i) {
    const Release& each = release(i);
    return each.awaits != nullptr ? may_meet(*framework_, *each.awaits, project_, specifiers)
                                  : specifiers.contains(each.version);
  });
}

CandidateSet PypiNode::published() const {
  return where([&](std::size_t i) { return !release(i).from_conda; });
}

CandidateSet PypiNode::builds_of(std::size_t candidate, const FrameworkNode& framework) const {
  const Release& each = release(candidate);
  if (each.awaits == nullptr) return framework.holding({project_, each.version, each.index});
  return framework.where([&](std::size_t i) { return &framework.release(i) == each.awaits; });
}

}  // namespace gpuenv::resolve
