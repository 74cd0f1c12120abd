#include "search/pypi_listing.hpp"

#include <algorithm>

#include "gpuenv/recipe/misleading_names.hpp"
#include "gpuenv/recipe/modules.hpp"
#include "gpuenv/resolve/plan.hpp"
#include "gpuenv/resolve/unchecked.hpp"
#include "search/file_fit.hpp"
#include "search/verdicts.hpp"
#include "stack/builds.hpp"
#include "stack/context.hpp"

namespace gpuenv::resolve {
namespace {

using Files = std::vector<const python::IndexFile*>;

/// The package as one target sees it.
class TargetView {
 public:
  TargetView(const manifest::Manifest& manifest, const SearchTarget& target, std::string name,
             distribution::MetadataProvider& metadata)
      : target_(target),
        name_(std::move(name)),
        metadata_(metadata),
        request_(ResolveRequest::of(manifest, target.target)),
        framework_(framework_of(request_, name_)),
        index_(find_index()),
        file_fit_(interpreters_of(request_)) {}

  [[nodiscard]] const std::string& index() const { return index_; }

  /// All builds of a framework's version are one release, so this takes the label off.
  [[nodiscard]] python::Version release_of(python::Version version) const {
    if (framework_ == nullptr) return version;
    if (framework_->label_of(version).starts_with(".post")) version.post.reset();
    version.local.clear();
    return version;
  }

  /// Lists the files on the package's index, and those of each build whose series that index does not have.
  [[nodiscard]] Files files(const python::SpecifierSet& wanted) const {
    Files files;
    for (const python::IndexFile& file : metadata_.index_files(index_, name_)) files.push_back(&file);
    if (framework_ == nullptr) return files;
    for (const recipe::Release& build : framework_->releases) {
      const std::string package = package_in(build);
      if (!suits(build, request_.host) || !has_package(build, package) ||
          !may_meet(*framework_, build, package, wanted)) {
        continue;
      }
      const python::SpecifierSet series = versions_in(build, package);
      if (std::ranges::none_of(files, [&](const auto* file) { return series.contains(file->parsed.version); })) {
        std::ranges::copy(files_of(build), std::back_inserter(files));
      }
    }
    return files;
  }

  [[nodiscard]] bool is_locked(const python::Version& version) const {
    const lock::Package* package = locked();
    const auto its = python::Version::parse(package != nullptr ? package->version : "");
    return its && release_of(*its) == version;
  }

  [[nodiscard]] ReleaseFit judge(const python::Version& version) const {
    const manifest::Target asking = asking_for(version.str());
    const bool has_recipe = !unchecked_requirements(request_.manifest, asking, nullptr).uncovered.contains(name_);
    if (framework_ != nullptr) return judge_framework(asking, version);
    ReleaseFit files = judge_files(version);
    if (files.verdict == nvidia::Verdict::refuse || !has_recipe) return files;
    Plan plan = plan_briefly(request_.manifest, asking);
    if (!plan.conflict) drop_foreign_warnings(plan, asking);
    if (const Choice* choice = plan.find(name_); choice != nullptr && choice->origin == "makers") {
      if (files.verdict == nvidia::Verdict::warn) files.reason = "source or its makers' wheels";
    }
    return worse_of(recipes_verdict(plan, request_.manifest, asking), files);
  }

 private:
  static ReleaseFit worse_of(ReleaseFit recipes, ReleaseFit files) {
    if (files.verdict <= recipes.verdict) return recipes;
    files.has_recipe = recipes.has_recipe;
    return files;
  }

  /// The warnings that the target gets without the package are not about its release.
  void drop_foreign_warnings(Plan& plan, manifest::Target asking) const {
    if (plan.verdict == nvidia::Verdict::works) return;
    asking.requirements.pip.pop_back();
    const Strings foreign = plan_briefly(request_.manifest, asking).warnings;
    std::erase_if(plan.warnings, [&](const std::string& warning) { return contains(foreign, warning); });
    if (plan.warnings.empty()) plan.verdict = nvidia::Verdict::works;
  }

  [[nodiscard]] bool is_framework() const { return framework_ != nullptr && contains(framework_->projects, name_); }

  /// A framework's builds may be published under different names.
  [[nodiscard]] std::string package_in(const recipe::Release& build) const {
    return !is_framework() || name_ != framework_->projects.front() || contains(build.projects, name_)
               ? name_
               : build.projects.front();
  }

  [[nodiscard]] const lock::Package* locked() const {
    if (!target_.locked) return nullptr;
    const lock::Package* package = lock::find_package(target_.locked->packages, lock::Ecosystem::pypi, name_);
    const lock::Part* part = is_framework() ? target_.locked->part(framework_->name) : nullptr;
    if (package == nullptr && part != nullptr && !part->is_conda() && name_ == framework_->projects.front()) {
      package = target_.locked->packages_of(*part).front();
    }
    return package != nullptr && !package->is_direct() ? package : nullptr;
  }

  /// Finds the index as a solve does. Only the lockfile tells that a private package has brought this one along.
  [[nodiscard]] std::string find_index() const {
    if (framework_ != nullptr || request_.indexes.contains(name_)) return request_.index_of(name_);
    if (const lock::Package* package = locked(); package != nullptr && request_.is_private(package->source())) {
      return package->source_path();
    }
    for (const std::string& index : request_.asked_first) {
      if (!metadata_.index_files(index, name_).empty()) return index;
    }
    return request_.index_of(name_);
  }

  /// Returns the target with one version of the package in the place of the manifest's lines for it.
  [[nodiscard]] manifest::Target asking_for(const std::string& version) const {
    manifest::Target target = target_.target;
    manifest::Requirements& requirements = target.requirements;
    const python::SpecifierSet exactly = python::SpecifierSet::parse("==" + version).value();
    std::erase_if(requirements.pip, [&](const auto& each) { return each.requirement.project() == name_; });
    std::erase_if(requirements.direct, [&](const auto& each) { return each.requirement.project() == name_; });
    // A conda package might bring another build of a framework, but the question is about the index's.
    requirements.conda.clear();
    if (is_framework()) {
      std::erase_if(requirements.frameworks, [&](const auto& each) { return each.recipe == framework_->name; });
      requirements.frameworks.push_back({framework_->name, name_, {{exactly, version}, where_searched()}});
    } else {
      const std::string source = request_.indexes.contains(name_) ? index_ : "";
      requirements.pip.push_back({{name_, {}, exactly}, source, where_searched()});
    }
    return target;
  }

  [[nodiscard]] Files files_of(const recipe::Release& build) const {
    const std::string package = package_in(build);
    const std::string index = index_in(request_, build, package);
    Files files;
    for (const python::IndexFile& file : metadata_.index_files(index, package)) {
      if (holds(request_, *framework_, build, {package, file.parsed.version, index})) files.push_back(&file);
    }
    return files;
  }

  [[nodiscard]] ReleaseFit judge_files(Files files, const python::Version& version, const std::string& index) const {
    std::erase_if(files, [&](const auto* file) { return release_of(file->parsed.version) != version; });
    return files.empty() ? refusal(Cause::not_found, "not on " + index) : file_fit_.judge(std::move(files));
  }

  [[nodiscard]] ReleaseFit judge_files(const python::Version& version) const {
    Files files;
    for (const python::IndexFile& file : metadata_.index_files(index_, name_)) files.push_back(&file);
    return judge_files(std::move(files), version, index_);
  }

  [[nodiscard]] ReleaseFit judge_build(ReleaseFit planned, const recipe::Release& build,
                                       const python::Version& version) const {
    ReleaseFit fit = worse_of(std::move(planned),
                              judge_files(files_of(build), version, index_in(request_, build, package_in(build))));
    fit.build = build.build;
    return fit;
  }

  /// Plans for one build of the release. A plan cannot be told the build, so this asks for its label or its CUDA.
  [[nodiscard]] std::optional<ReleaseFit> try_build(const recipe::Release& build,
                                                    const python::Version& version) const {
    manifest::Target asking = asking_for(version.str() + (version.post || version.dev ? "" : build.label));
    if (const auto cuda = build.uses.find(cuda_name); cuda != build.uses.end()) {
      asking.requirements.components.try_emplace(cuda_name,
                                                 manifest::ComponentRequirement{.version = {cuda->second.loads}});
    }
    const Plan plan = plan_briefly(request_.manifest, asking);
    const bool stands_in = request_.host.cpu_only && !build.cpu;
    const Choice* choice = plan.find(framework_->name);
    if (plan.conflict || choice == nullptr || (!stands_in && choice->build != build.build)) return std::nullopt;
    ReleaseFit fit = judge_build(recipes_verdict(plan, request_.manifest, asking), build, version);
    if (fit.verdict == nvidia::Verdict::refuse) return std::nullopt;
    if (stands_in) return ReleaseFit{nvidia::Verdict::warn, Cause::none, "CUDA build only", {}, build.build, true};
    return fit;
  }

  /// Judges the build that the recipes prefer. If its files do not fit, the others get their turn, as in a solve.
  [[nodiscard]] ReleaseFit judge_framework(const manifest::Target& asking, const python::Version& version) const {
    std::vector<const recipe::Release*> builds;
    for (const recipe::Release& build : framework_->releases) {
      const std::string package = package_in(build);
      if (has_package(build, package) && versions_in(build, package).contains(version)) builds.push_back(&build);
    }
    if (builds.empty()) {
      return worse_of(recipes_verdict(nvidia::Verdict::warn, Cause::unknown_release, {}), judge_files(version));
    }
    const Plan plan = plan_briefly(request_.manifest, asking);
    if (plan.conflict) return recipes_verdict(plan, request_.manifest, asking);
    std::erase_if(builds, [&](const recipe::Release* build) { return !suits(*build, request_.host); });
    const Choice* choice = plan.find(framework_->name);
    const auto planned = std::ranges::find(builds, choice != nullptr ? choice->build : "", &recipe::Release::build);
    if (planned == builds.end()) {
      return worse_of(recipes_verdict(plan, request_.manifest, asking), judge_files(version));
    }

    ReleaseFit fit = judge_build(recipes_verdict(plan, request_.manifest, asking), **planned, version);
    if (fit.verdict != nvidia::Verdict::refuse) return fit;
    builds.erase(planned);
    for (const recipe::Release* build : builds) {
      if (auto other = try_build(*build, version)) return std::move(*other);
    }
    return fit;
  }

  const SearchTarget& target_;
  std::string name_;
  distribution::MetadataProvider& metadata_;
  ResolveRequest request_;
  const recipe::Recipe* framework_;  // This is null for a package that belongs to no framework.
  std::string index_;
  FileFit file_fit_;
};

/// An index does not list its packages, so a misspelled name is compared with those that gpuenv has heard of.
Strings known_names(const manifest::Manifest& manifest, const std::vector<SearchTarget>& targets) {
  Strings names = manifest.recipes->framework_names();
  for (const auto& entry : manifest.recipes->all()) std::ranges::copy(entry.second.projects, std::back_inserter(names));
  for (const auto& entry : manifest.recipes->extension_names()) names.push_back(entry.first);
  for (const SearchTarget& each : targets) {
    for (const auto& requested : each.target.requirements.pip) names.push_back(requested.requirement.project());
    if (!each.locked) continue;
    for (const lock::Package& package : each.locked->packages) names.push_back(package.name);
  }
  return names;
}

class PypiListing final : public Listing {
 public:
  PypiListing(const manifest::Manifest& manifest, const std::vector<SearchTarget>& targets, const SearchQuery& query,
              distribution::MetadataProvider& metadata)
      : manifest_(manifest), targets_(targets), query_(query) {
    for (const SearchTarget& target : targets) views_.emplace_back(manifest, target, query.name, metadata);
  }

  [[nodiscard]] Strings sources() const override {
    Strings indexes;
    for (const TargetView& view : views_) {
      if (!contains(indexes, view.index())) indexes.push_back(view.index());
    }
    return indexes;
  }

  std::vector<FoundRelease> releases() override {
    std::map<python::Version, FoundRelease, std::greater<>> by_version;
    for (const TargetView& view : views_) {
      for (const python::IndexFile* file : view.files(query_.versions)) {
        const python::Version version = view.release_of(file->parsed.version);
        const FoundRelease first{version.str(), {}, true, version.is_prerelease()};
        FoundRelease& release = by_version.try_emplace(version, first).first->second;
        release.day = earlier(release.day, day_of(*file));
        release.is_yanked = release.is_yanked && file->yanked;
      }
    }
    if (by_version.empty()) throw missing_package();
    std::vector<FoundRelease> wanted;
    for (const auto& [version, release] : by_version) {
      if (query_.versions.contains(version)) wanted.push_back(release);
    }
    if (!wanted.empty()) return wanted;
    throw no_such_release(sources(), query_.name + query_.versions.str(), by_version.begin()->second.version);
  }

  [[nodiscard]] bool is_locked(const std::string& version, std::size_t target) const override {
    return views_.at(target).is_locked(python::Version::parse(version).value());
  }
  ReleaseFit judge(const std::string& version, std::size_t target) override {
    return views_.at(target).judge(python::Version::parse(version).value());
  }

 private:
  [[nodiscard]] Error missing_package() const {
    const std::string& name = query_.name;
    Strings names = known_names(manifest_, targets_);
    std::erase(names, name);
    const std::string owner = recipe::package_of_module(replace_all(name, "-", "_"));
    return no_such_package(sources(), name, names)
        .with_hint(recipe::correction_of_name(name))
        .with_hint(owner.empty() || owner == name ? "" : "that module is in the package '" + owner + "'")
        .with_hint("--conda searches conda's channels");
  }

  const manifest::Manifest& manifest_;
  const std::vector<SearchTarget>& targets_;
  const SearchQuery& query_;
  std::vector<TargetView> views_;
};

}  // namespace

std::unique_ptr<Listing> pypi_listing(const manifest::Manifest& manifest, const std::vector<SearchTarget>& targets,
                                      const SearchQuery& query, distribution::MetadataProvider& metadata) {
  return std::make_unique<PypiListing>(manifest, targets, query, metadata);
}

}  // namespace gpuenv::resolve
