#include "gpuenv/verify/audit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "binaries.hpp"
#include "gpuenv/binary/elf.hpp"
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

  /// Compares the recipe's `sass` and `ptx` with the code in the binaries. Two lists of architectures may differ and
  /// still serve the same GPUs, so it compares their verdicts for every known GPU rather than the lists.
  [[nodiscard]] Check architectures() const {
    const std::string name = part_.name + " architectures";
    std::vector<const Binary*> own = deciding(binaries_);
    std::erase_if(own, [&](const Binary* binary) { return !owns(*binary); });
    if (own.empty()) return {name, Status::skipped, "none of its binaries lists GPU code"};
    if (release_.sass.empty() && release_.ptx.empty()) {
      return {name, Status::skipped,
              fmt::format("the recipe lists none; {} has {}", own[0]->name(), own[0]->code.str())};
    }
    std::map<std::pair<Status, std::string>, Strings> differences;
    for (const nvidia::Capability capability : recipes_.capabilities(target_.host.platform)) {
      const nvidia::TargetHost host{.gpus = {{"", capability}}};
      const nvidia::Verdict stated = nvidia::fit({.code = {{"", release_.sass, release_.ptx}}}, host).verdict;
      const auto verdict = [&](const Binary* binary) {
        const nvidia::Verdict found = fit_of(*binary, host, recipes_).verdict;
        return is_dispensable(*binary) && stated == nvidia::Verdict::warn ? std::min(found, stated) : found;
      };
      const Binary* worst =
          *std::max_element(own.begin(), own.end(), [&](auto* a, auto* b) { return verdict(a) < verdict(b); });
      // Recipes leave out the PTX of CUDA 9 and 10, which is of no use on the GPUs that would need it.
      const bool on_purpose = worst->code.ptx_cuda < NumericVersion::of(11, 0) && stated == nvidia::Verdict::refuse &&
                              verdict(worst) == nvidia::Verdict::warn;
      if (stated == verdict(worst) || on_purpose) continue;
      // A recipe states what holds for both conda's build and NVIDIA's wheel, so either may serve more GPUs than it
      // says.
      const bool has_more = verdict(worst) < stated && !release_.conda.empty() && !release_.wheels.empty();
      differences[{has_more ? Status::warning : Status::failed,
                   fmt::format("the recipe says '{}', and {} ({}) says '{}'", to_string(stated), worst->name(),
                               worst->code.str(), to_string(verdict(worst)))}]
          .push_back(capability.str());
    }
    std::vector<Finding> findings;
    for (const auto& [difference, capabilities] : differences) {
      findings.push_back({difference.first, cause,
                          fmt::format("for {}, {}", join(capabilities, " "), difference.second),
                          fmt::format("Correct 'sass' and 'ptx' of {}.", title())});
    }
    return conclude(name, std::move(findings),
                    fmt::format("{} gives the verdict of its binaries ({}) for every known GPU", title(), own.size()));
  }

  /// Checks that the packages hold each library that the recipe names, and each of NVIDIA's that a framework links.
  [[nodiscard]] Check libraries() const {
    const std::string name = part_.name + " libraries";
    std::set<std::string> present;  // These are the components' libraries, by soname and by file name.
    std::set<std::string> wanted(release_.libraries.begin(), release_.libraries.end());
    for (const Binary& binary : binaries_) {
      if ((!nvidia::toolkit_stem(binary.name()).empty() || !binary.component.empty()) &&
          (part_.is_framework() || owns(binary))) {
        present.insert(binary::read_linkage(binary.file).soname);
        present.insert(binary.name());
      }
      if (!part_.is_framework() || !owns(binary)) continue;
      for (const std::string& needed : binary::read_linkage(binary.file).needed) {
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

  [[nodiscard]] std::string title() const {
    return join(words(fmt::format("{} {} {}", part_.name, release_.series.str(), release_.build)), " ");
  }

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
  return recipe->build_of(*version, part.packages.empty() ? "" : part.packages.front(),
                          cuda != nullptr ? NumericVersion::parse(cuda->version) : std::nullopt, target.host.platform);
}

}  // namespace

Report audit(const prefix::Generation& generation, const recipe::RecipeIndex& recipes) {
  const lock::Target target = generation.read_target();
  const std::vector<Binary> binaries =
      read_binaries(generation.prefix, target, prefix::read_file_manifest(generation.prefix), {});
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
  return report;
}

}  // namespace gpuenv::verify
