#include "extensions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "component_node.hpp"
#include "framework_node.hpp"
#include "gpuenv/gpu/fatbin.hpp"
#include "pypi_node.hpp"

namespace gpuenv::resolve {
namespace {

using Release = recipe::Extension::Release;

/// Without a subject. Nothing for a release that runs on this host.
std::optional<Fact> misfit(const Release& release, const gpu::HostFacts& host) {
  if (host.cpu_only && release.cuda) {
    return Fact{.statement = "needs a GPU, and the target has none",
                .cause = "platform-unsupported",
                .hint = "list it under the 'pip' of those targets that have a GPU"};
  }
  for (const gpu::Gpu& gpu : host.gpus) {
    if (!release.capability || !gpu.capability || *gpu.capability >= *release.capability) continue;
    return Fact{.statement = fmt::format("needs compute capability {} or newer, and the {} is too old",
                                         release.capability->str(), gpu.str()),
                .cause = "gpu-too-old"};
  }
  return std::nullopt;
}

void attach(Search& search, const recipe::Extension& extension) {
  const PypiNode& package = pypi_node(search, extension.project);
  for (const Release& release : extension.releases) {
    const CandidateSet versions = package.published() & package.where([&](std::size_t i) {
      return extension.release_of(package.release(i).version) == &release;
    });
    if (auto fact = misfit(release, search.problem().host)) {
      fact->subject = &package;
      fact->versions = versions;
      search.forbid(std::move(*fact));
    } else if (release.cuda && !versions.empty()) {
      const ComponentNode& cuda = component_node(search, "cuda");
      search.forbid({.subject = &package,
                     .versions = versions,
                     .statement = "needs CUDA " + release.cuda->text,
                     .object = &cuda,
                     .cause = "cuda-mismatch"},
                    {cuda.in(~cuda.overlapping(*release.cuda))});
    }
  }
}

struct Architectures {
  std::set<gpu::Capability> sass;
  bool ptx = false;  // of the newest

  template <class Spell>
  [[nodiscard]] std::string joined(Spell spell) const {
    Strings texts;
    for (const gpu::Capability capability : sass) {
      const std::string text = spell(capability, ptx && capability == *sass.rbegin());
      if (!contains(texts, text)) texts.push_back(text);
    }
    return join(texts, ";");
  }
};

/// `wanted`, each lowered to the nearest that is `known`. One of a later generation is reached through PTX.
Architectures capped(const std::vector<gpu::Capability>& wanted, const std::vector<gpu::Capability>& known) {
  Architectures result;
  for (const gpu::Capability device : wanted) {
    std::optional<gpu::Capability> best;
    for (const gpu::Capability each : known) {
      if (each == device || (each < device && !gpu::is_arm_only(each))) best = std::max(best.value_or(each), each);
    }
    if (!best) continue;
    result.sass.insert(*best);
    result.ptx = result.ptx || best->major != device.major;
  }
  return result;
}

Architectures architectures(const Search& search, const Choices& solution, const recipe::Release& cuda,
                            const lock::Package& package, Draft& draft) {
  std::vector<gpu::Capability> known = search.problem().book().compiler(cuda.series)->targets;
  std::vector<gpu::Capability> usual = cuda.sass;
  for (const ChosenFramework& framework : chosen_frameworks(search, solution)) {
    if (framework.release().sass.empty()) continue;
    // Its build tools refuse a number that is newer than itself.
    usual = framework.release().sass;
    const gpu::Capability newest = *std::max_element(usual.begin(), usual.end());
    std::erase_if(known, [&](gpu::Capability each) { return each > newest; });
  }
  std::vector<gpu::Capability> wanted;
  for (const gpu::Gpu& gpu : search.problem().host.gpus) {
    if (gpu.capability) wanted.push_back(*gpu.capability);
  }
  if (!wanted.empty()) return capped(wanted, known);

  const recipe::Extension* extension = search.problem().book().extension(package.name);
  const Release* release =
      extension != nullptr ? extension->release_of(*python::Version::parse(package.version)) : nullptr;
  std::erase_if(usual, [&](gpu::Capability each) { return release != nullptr && each < release->capability; });
  draft.warnings.push_back(
      fmt::format("no GPU is known, so {} is compiled for all that the stack runs on; 'gpus' in a target shortens that",
                  package.name));
  return {capped(usual, known).sass, true};
}

}  // namespace

void state_planned_extension(Search& search, const manifest::PipWish& wish) {
  const recipe::Extension* extension = search.problem().book().extension(wish.requirement.project());
  if (extension == nullptr || wish.requirement.marker) return;
  std::optional<Fact> refusal;
  for (const Release& release : extension->releases) {
    python::SpecifierSet both = wish.requirement.specifiers;
    both.clauses.insert(both.clauses.end(), release.versions.specifiers.clauses.begin(),
                        release.versions.specifiers.clauses.end());
    if (!both.is_satisfiable()) continue;
    refusal = misfit(release, search.problem().host);
    if (!refusal) return;
  }
  if (!refusal) return;
  refusal->statement = fmt::format("asks for {}, which {}", wish.requirement.brief(), refusal->statement);
  refusal->where = wish.where;
  const Node& cuda = component_node(search, "cuda");
  search.require(std::move(*refusal), cuda, CandidateSet(cuda.size()));
}

void attach_extensions(Search& search) {
  for (const auto& entry : search.problem().book().extensions()) {
    search.when_present(pypi_key(entry.first), [&search, &entry] { attach(search, entry.second); });
  }
}

void set_build_variables(const Search& search, const Choices& solution, lock::Package& package, Draft& draft) {
  const recipe::Extension* extension = search.problem().book().extension(package.name);
  const recipe::Release* cuda = chosen_component(search, solution, "cuda");
  const Node* compiler = search.find("compiler");
  Architectures chosen;
  if (compiler != nullptr && solution.of(compiler->id)) {
    chosen = architectures(search, solution, *cuda, package, draft);
    // Or a build on a login node leaves the kernels out.
    package.build_env.emplace("FORCE_CUDA", "1");
    package.build_env.emplace("TORCH_CUDA_ARCH_LIST", chosen.joined([](gpu::Capability each, bool ptx) {
      return each.str() + (ptx ? "+PTX" : "");
    }));
    package.build_env.emplace("CUDAARCHS", chosen.joined([](gpu::Capability each, bool ptx) {
      return std::to_string(each.number()) + (ptx ? "" : "-real");
    }));
  }
  if (extension == nullptr) return;
  package.job_memory = extension->job_memory;
  const std::string majors = chosen.joined([](gpu::Capability each, bool) { return std::to_string(each.major * 10); });
  for (const auto& [name, text] : extension->env) {
    package.build_env.emplace(name, replace_all(text, "{majors}", majors));
  }
}

}  // namespace gpuenv::resolve
