#include "component_node.hpp"

#include <algorithm>

#include "framework_node.hpp"
#include "supply_node.hpp"

namespace gpuenv::resolve {
namespace {

std::vector<const recipe::Release*> all_releases(const recipe::Recipe& recipe) {
  std::vector<const recipe::Release*> releases;
  releases.reserve(recipe.releases.size());
  for (const recipe::Release& release : recipe.releases) releases.push_back(&release);
  return releases;
}

}  // namespace

ComponentNode::ComponentNode(Search& search, const recipe::Recipe& recipe)
    : RecipeNode(search, recipe, all_releases(recipe)) {}

int ComponentNode::precedence(const CandidateSet& /*allowed*/) const {
  const Strings& order = recipe::component_names();
  return static_cast<int>(std::find(order.begin(), order.end(), recipe().name) - order.begin());
}

void ComponentNode::introduce() {
  RecipeNode::introduce();
  for (std::size_t i = 0; i < size(); ++i) {
    for (const auto& use : release(i).uses) state_use(i, use.first);
  }
}

bool ComponentNode::is_pinned(const recipe::Release& release) const {
  const auto is_in_series = [&](const lock::Package* pin) {
    const auto version = python::Version::parse(pin != nullptr ? pin->version : "");
    return version && version->is_in(release.series);
  };
  const Problem& problem = search().problem();
  return is_in_series(pinned_archive(problem, recipe().name)) ||
         (!release.conda.empty() && is_in_series(problem.pin(true, release.conda.front()))) ||
         (!release.wheels.empty() && is_in_series(problem.pin(false, release.wheel(release.wheels.front()))));
}

/// Whether any framework that would run on a plain toolkit with this CUDA loads `release`.
bool ComponentNode::has_users(const recipe::Release& release, const recipe::Release& cuda) const {
  for (const auto& entry : search().problem().book().recipes()) {
    if (entry.second.kind != recipe::Recipe::Kind::framework) continue;
    for (const recipe::Release& build : entry.second.releases) {
      if (build.supply == recipe::Supply::external && build.uses.contains("cuda") &&
          build.uses.contains(recipe().name) && build.uses.at("cuda").loads.overlaps(cuda.series) &&
          build.uses.at(recipe().name).loads.overlaps(release.series)) {
        return true;
      }
    }
  }
  return false;
}

/// The locked release; else one that costs nothing, and that the chosen frameworks were tested with;
/// else, with no framework, one that some could load; else the newest.
std::size_t ComponentNode::choose(const CandidateSet& allowed, const Choices& so_far) {
  const std::vector<ChosenFramework> frameworks = chosen_frameworks(search(), so_far);
  const recipe::Release* cuda = frameworks.empty() ? chosen_component(search(), so_far, "cuda") : nullptr;
  const auto merit = [&](std::size_t i) {
    bool free = true;
    int tested = cuda != nullptr && has_users(release(i), *cuda) ? 1 : 0;
    for (const ChosenFramework& framework : frameworks) {
      const auto use = framework.release().uses.find(recipe().name);
      if (use == framework.release().uses.end()) continue;
      tested += use->second.tested && use->second.tested->is_in(release(i).series) ? 1 : 0;
      free = free &&
             (recipe().name != "cuda" ||
              compiler_fit(search().problem(), framework.release(), release(i).series).verdict == gpu::Verdict::works);
    }
    return std::tuple(is_pinned(release(i)), !costly().contains(i), free, tested);
  };
  std::optional<std::pair<decltype(merit(0)), std::size_t>> best;
  for (const std::size_t i : allowed.members()) {
    if (const auto its = merit(i); !best || its > best->first) best.emplace(its, i);
  }
  return best.value().second;
}

void ComponentNode::examine(std::size_t /*candidate*/, const Choices& /*so_far*/) {
  if (!is_news("supply")) return;
  const SupplyNode& supply = supply_node(search(), recipe().name);
  search().require({this, all()}, supply, supply.all());
}

void ComponentNode::record(std::size_t candidate, const Choices& solution, Draft& draft) {
  const recipe::Release& chosen = release(candidate);
  Choice choice = record_fit(candidate, draft);
  const auto& wishes = search().problem().wishes.components;
  if (wishes.contains(recipe().name)) {
    choice.version = most_precise(chosen.series, wishes.at(recipe().name).version.range);
  }
  lock::Part part{.name = recipe().name,
                  .version = chosen.series.str(),
                  .from = supply_node(search(), recipe().name).provider(solution)};
  const bool is_supplied = wishes.contains(recipe().name) && !wishes.at(recipe().name).file.empty();
  choice.origin = is_supplied ? "file" : to_string(part.from);
  draft.stack.push_back(std::move(choice));
  if (search().is_planning()) return;

  const bool conda = part.is_conda();
  if (part.from != lock::Provider::framework) part.libraries = chosen.libraries;
  if (part.from == lock::Provider::archives) {
    const FoundArchives found = supply_node(search(), recipe().name).chosen_archives(solution);
    part.version = found.version.str();
    for (const lock::Package& package : found.packages) part.packages.push_back(package.name);
  }
  Strings names = conda ? chosen.conda : part.from == lock::Provider::wheels ? chosen.wheels : Strings();
  if (part.from == lock::Provider::wheels) names.insert(names.end(), chosen.tools.begin(), chosen.tools.end());
  for (const std::string& name : names) {
    if (const lock::Package* package =
            lock::find_package(draft.target.packages, conda, conda ? name : chosen.wheel(name))) {
      if (part.packages.empty()) part.version = package->version;
      part.packages.push_back(package->name);
    } else {
      // A framework may declare only some, and each is named after its libraries.
      const std::string stem = replace_all(name, "cuda-", "");
      std::erase_if(part.libraries, [&](const std::string& library) { return contains(lower(library), stem); });
    }
  }
  draft.target.stack.push_back(std::move(part));
}

const recipe::Release* chosen_component(const Search& search, const Choices& so_far, const std::string& name) {
  const auto* node = static_cast<const ComponentNode*>(search.find(recipe_key(name)));
  const auto candidate = node != nullptr ? so_far.of(node->id) : std::nullopt;
  return candidate ? &node->release(*candidate) : nullptr;
}

std::optional<Dotted> series_of_wheel(const Search& search, const Choices& so_far, const std::string& project) {
  for (const std::string& component : recipe::component_names()) {
    const recipe::Release* release = chosen_component(search, so_far, component);
    if (release == nullptr) continue;
    for (const Strings* names : {&release->wheels, &release->tools}) {
      for (const std::string& name : *names) {
        if (release->wheel(name) != project) continue;
        return release->wheel_versions.contains(name) ? release->wheel_versions.at(name) : release->series;
      }
    }
  }
  return std::nullopt;
}

gpu::Fit compiler_fit(const Problem& problem, const recipe::Release& framework, const Dotted& cuda) {
  if (!framework.compiles_with) return {};
  const Dotted& compiler = std::max(cuda, *framework.compiles_with);
  return gpu::fit_compiler(compiler, problem.book().own_driver(compiler, problem.host.driver_platform()), problem.host);
}

std::string most_precise(const Dotted& series, const python::Range& wished) {
  const auto& clauses = wished.specifiers.clauses;
  if (clauses.size() != 1 || clauses.front().op != python::Specifier::Op::equal) return series.str();
  const python::Version& version = clauses.front().version;
  return version.release.size() >= series.size() ? version.str() : series.str();
}

}  // namespace gpuenv::resolve
