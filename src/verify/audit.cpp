#include "gpuenv/verify/audit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "audit_code.hpp"
#include "audit_extension.hpp"
#include "gpuenv/binary/elf.hpp"
#include "gpuenv/binary/loader.hpp"
#include "gpuenv/nvidia/library_names.hpp"

namespace gpuenv::verify {
namespace {

constexpr Cause cause = Cause::recipe_wrong;

/// Compares one part of an installed stack with its release in the recipe.
class PartAudit {
 public:
  PartAudit(const lock::Part& part, const recipe::Release& release, const lock::Target& target,
            const std::vector<Binary>& binaries, const recipe::RecipeIndex& recipes)
      : part_(part), release_(release), target_(target), binaries_(binaries), recipes_(recipes) {}

  [[nodiscard]] Check architectures() const {
    std::vector<const Binary*> own = deciding(binaries_, recipes_, std::nullopt);
    std::erase_if(own, [&](const Binary* binary) { return !owns(*binary); });
    return compare_code(stated_code(part_.name, release_), own, target_.host.platform, recipes_);
  }

  /// Checks that the packages hold each library that the recipe names, and each of NVIDIA's that a framework links.
  [[nodiscard]] Check libraries() const {
    const std::string name = part_.name + " libraries";
    std::set<std::string> present;  // These are the components' libraries, by soname and by file name.
    const Strings named = nvidia::libraries_on(target_.host.platform, release_.libraries);
    std::set<std::string> wanted(named.begin(), named.end());
    for (const Binary& binary : binaries_) {
      if ((!nvidia::toolkit_stem(binary.name()).empty() || !binary.component.empty()) &&
          (part_.is_framework() || owns(binary))) {
        present.insert(binary::read_linkage(binary.file).soname);
        present.insert(binary.name());
      }
      if (!part_.is_framework() || !owns(binary)) continue;
      for (const std::string& needed : binary::linked_libraries(binary.file)) {
        if (!nvidia::toolkit_stem(needed).empty() && !is_left_out(target_, needed)) wanted.insert(needed);
      }
    }
    // A framework installs only some of CUDA's wheels, or builds a component in. Outside conda, a library may therefore
    // be absent, and only one that is present under another version is an error.
    if (part_.from != recipe::ComponentSource::conda) {
      std::erase_if(wanted, [&](const auto& each) { return !has_stem(present, each); });
    }
    if (wanted.empty()) return {name, Status::skipped, "no library is named or linked"};

    std::vector<Finding> findings;
    const std::string fix = fmt::format("Correct 'libraries' of {}, or the components that it names.", title());
    for (const std::string& library : wanted) {
      if (!present.contains(library)) findings.push_back({Status::failed, cause, "no package holds " + library, fix});
    }
    // libcudnn opens each of its sublibraries at run time, so the recipe must list them all.
    for (const std::string& library : part_.name == "cudnn" ? present : std::set<std::string>()) {
      if (!nvidia::toolkit_stem(library).empty() && !has_stem(wanted, library)) {
        findings.push_back({Status::failed, cause, "the recipe lacks " + nvidia::toolkit_stem(library), fix});
      }
    }
    return conclude(name, std::move(findings),
                    fmt::format("the packages hold each name ({}) of {}", wanted.size(), title()));
  }

 private:
  /// Tells whether `names` has the same library as `name`, in any version.
  static bool has_stem(const std::set<std::string>& names, const std::string& name) {
    return std::any_of(names.begin(), names.end(), [&](const std::string& each) {
      return nvidia::toolkit_stem(each) == nvidia::toolkit_stem(name);
    });
  }

  /// Tells whether a binary belongs to the part that is being audited.
  [[nodiscard]] bool owns(const Binary& binary) const {
    if (part_.is_framework()) return binary.framework == part_.name && binary.role == Binary::Role::framework;
    return binary.component == part_.name &&
           (part_.from == recipe::ComponentSource::bundled ? !binary.framework.empty() : binary.framework.empty());
  }

  [[nodiscard]] std::string title() const { return stated_code(part_.name, release_).title; }

  const lock::Part& part_;
  const recipe::Release& release_;
  const lock::Target& target_;
  const std::vector<Binary>& binaries_;
  const recipe::RecipeIndex& recipes_;
};

/// Returns the recipe's GPU build for a locked part, or null if no recipe describes one.
const recipe::Release* release_of(const lock::Part& part, const lock::Target& target,
                                  const recipe::RecipeIndex& recipes) {
  if (!part.is_framework() && !contains(recipes.component_names(), part.name)) return nullptr;
  const recipe::Recipe* recipe = part.is_framework() ? recipes.framework(part.name) : &recipes.recipe(part.name);
  const auto version = python::Version::parse(part.version);
  if (recipe == nullptr || !version || target.host.cpu_only) return nullptr;
  const lock::Part* cuda = target.part("cuda");
  const auto beside = cuda != nullptr ? NumericVersion::parse(cuda->version) : std::nullopt;
  if (part.is_conda_build) return recipe->conda_build_of(*version, beside);
  return recipe->build_of(*version, part.packages.empty() ? "" : part.packages.front(), beside, target.host.platform);
}

ExtensionFacts facts_of(const lock::Package& package, const lock::Target& target, std::vector<const Binary*> judged) {
  std::erase_if(judged,
                [&](const Binary* binary) { return binary->package != package.name || !binary->component.empty(); });
  ExtensionFacts facts{package.name, python::Version::parse(package.version).value_or(python::Version()),
                       target.host.platform, cuda_of(target)};
  facts.file = package.file;
  for (const std::string& text : package.depends) {
    if (const auto requirement = python::Requirement::parse(text)) facts.requirements.push_back(*requirement);
  }
  if (judged.empty()) return facts;
  facts.kernels = judged.front();
  facts.linked = binary::linked_libraries(facts.kernels->file);
  return facts;
}

}  // namespace

Report audit(const prefix::Generation& generation, const recipe::RecipeIndex& recipes) {
  const lock::Target target = generation.read_target();
  const std::vector<Binary> binaries =
      read_binaries(generation.prefix, target, prefix::FileManifest::read(generation.prefix), {});
  Report report;
  for (const lock::Part& part : target.stack) {
    const recipe::Release* release = release_of(part, target, recipes);
    if (release == nullptr) {
      report.checks.push_back({part.name, Status::skipped, "no recipe has a GPU build of " + part.version});
      continue;
    }
    const PartAudit audit(part, *release, target, binaries, recipes);
    report.checks.push_back(audit.architectures());
    report.checks.push_back(audit.libraries());
  }
  const std::vector<const Binary*> judged = deciding(binaries, recipes, cuda_of(target));
  for (const lock::Package& package : target.packages) {
    const recipe::Extension* extension = package.is_python() ? recipes.extension(package.name) : nullptr;
    if (extension == nullptr || package.is_built()) continue;
    std::ranges::move(audit_extension(*extension, facts_of(package, target, judged), recipes),
                      std::back_inserter(report.checks));
  }
  return report;
}

}  // namespace gpuenv::verify
