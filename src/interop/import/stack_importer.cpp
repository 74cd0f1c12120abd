#include "import/stack_importer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/manifest/standard_sources.hpp"
#include "import/stack_fit.hpp"
#include "import/version_tags.hpp"

namespace gpuenv::interop {
namespace {

constexpr const char* how_to_get_cpu = "; for that, add a target with 'gpus: none'";

bool is_range(const std::string& version) {
  return !version.empty() && !is_digit(version.front());
}

/// In a manifest, "1.5" is a series, so exactly that release has to be written as "1.5.0".
std::string padded(std::string version) {
  const auto numbers = NumericVersion::parse(version);
  for (std::size_t size = numbers ? numbers->size() : 3; size < 3; ++size) version += ".0";
  return version;
}

}  // namespace

std::string bare_version(std::string_view version) {
  if (contains(version, ",")) return std::string(version);
  if (version.starts_with("==")) version.remove_prefix(version.starts_with("===") ? 3 : 2);
  if (version.empty() || !(is_digit(version.front()) || version == "*")) return std::string(version);
  while (version.ends_with('*') || version.ends_with('.')) version.remove_suffix(1);
  return std::string(version);
}

const recipe::Recipe* framework_of(std::string package, lock::Ecosystem ecosystem) {
  if (ecosystem == lock::Ecosystem::pypi && is_unrelated_on_pypi(package)) return nullptr;
  for (const std::string_view ending : {"-gpu", "-cpu"}) {
    if (package.ends_with(ending)) package.resize(package.size() - ending.size());
  }
  return built_in_recipes().framework(package);
}

bool is_conda_stack_package(const std::string& package) {
  return package == "python" || is_full_toolkit(package) || component_of(package, lock::Ecosystem::conda);
}

bool is_cpu_package(const recipe::Recipe& recipe, const std::string& name) {
  bool has_cpu_build = false;
  for (const recipe::Release& build : recipe.releases) {
    if (!contains(build.projects, name)) continue;
    if (!build.cpu) return false;
    has_cpu_build = true;
  }
  return has_cpu_build;
}

void StackImporter::note_version(const std::string& name, std::string version, Evidence evidence) {
  if (const Strings parts = split(version, '.'); name == "cuda" && parts.size() > 2 && NumericVersion::parse(version)) {
    if (evidence == Evidence::by_name) result_.guessed.push_back(any_patch_of(name, version));
    version = parts[0] + "." + parts[1];
  }
  std::string& known = result_.versions[name];
  if (!known.empty() && !version.empty() && !known.starts_with(version) && !version.starts_with(known)) {
    const bool wins = evidence > evidence_[name];
    result_.guessed.push_back(
        fmt::format("{} {}, although the file also has {}", name, wins ? version : known, wins ? known : version));
    if (wins) known = version;
  } else if (version.size() > known.size()) {
    known = version;
  }
  evidence_[name] = std::max(evidence_[name], evidence);
}

void StackImporter::read_build(std::string_view text) {
  if (const std::string cuda = cuda_in(text); !cuda.empty()) note_version("cuda", cuda, Evidence::build);
  if (const std::string cudnn = version_after(text, "cudnn"); !cudnn.empty()) {
    note_version("cudnn", cudnn, Evidence::dependency);
  }
  const std::string line = std::string("a GPU build in place of the CPU build") + how_to_get_cpu;
  if (contains(text, "cpu") && !contains(result_.guessed, line)) result_.guessed.push_back(line);
}

void StackImporter::read_index(const std::string& url) {
  const auto is_named = [&](const std::string& source) { return contains(url, source); };
  if (std::ranges::none_of(manifest::framework_sources(), is_named)) return;
  const std::string cuda = cuda_in(cut(cut(url, "://").second, "/").second);
  if (!cuda.empty()) note_version("cuda", cuda, Evidence::index);
}

void StackImporter::take_framework(FrameworkPackage package) {
  if (const auto exact = python::Version::parse(package.version)) {
    const std::string label = package.recipe->label_of(*exact);
    read_build(replace_all(label, ".post", "cu"));
    if (package.version.ends_with(label)) package.version.resize(package.version.size() - label.size());
  }
  report_other_package(package);
  const auto known = std::ranges::find(frameworks_, package.recipe, &FrameworkPackage::recipe);
  if (known == frameworks_.end()) {
    frameworks_.push_back(std::move(package));
  } else {
    merge(*known, package);
  }
}

void StackImporter::report_other_package(const FrameworkPackage& package) {
  const recipe::Recipe& recipe = *package.recipe;
  if (package.name.ends_with("-cpu") || is_cpu_package(recipe, package.name)) {
    result_.guessed.push_back(fmt::format("the GPU build of {} in place of the CPU package {}{}", recipe.title,
                                          package.name, how_to_get_cpu));
    return;
  }
  const auto version = python::Version::parse(package.version);
  const auto build = std::ranges::find_if(recipe.releases, [&](const recipe::Release& each) {
    return version && !each.cpu && version->is_in(each.series);
  });
  if (build != recipe.releases.end() && build->projects == Strings{package.name + "-gpu"}) {
    result_.guessed.push_back(fmt::format("{0}-gpu in place of {0}, since that package has the GPU code of {1} {2}",
                                          package.name, recipe.title, package.version));
  }
}

/// Two ranges both hold. Otherwise a single version wins over a range, a main package over a secondary one, and a later
/// line over an earlier one.
void StackImporter::merge(FrameworkPackage& known, const FrameworkPackage& package) {
  const bool is_current = edition_ == Edition::current;
  if (!is_current && !package.extras.empty()) known.extras.clear();
  for (const std::string& extra : package.extras) {
    if (!contains(known.extras, extra)) known.extras.push_back(extra);
  }
  if (package.version.empty()) return;
  const bool are_peers = is_current && is_secondary(known.name) == is_secondary(package.name);
  if (are_peers && is_range(known.version) && is_range(package.version)) {
    if (known.version != package.version) known.version += "," + package.version;
    return;
  }
  const bool wins = known.version.empty() || (are_peers ? !is_range(package.version) : !is_secondary(package.name));
  if (const FrameworkPackage& loser = wins ? known : package;
      !known.version.empty() && known.version != package.version) {
    result_.dropped.push_back(fmt::format("{} {}: the file also has {} {}", loser.name, loser.version,
                                          wins ? package.name : known.name, wins ? package.version : known.version));
  }
  if (wins) known = {package.recipe, package.name, package.version, package.is_exact, known.extras};
}

bool StackImporter::has(const recipe::Recipe& recipe) const {
  return std::ranges::count(frameworks_, &recipe, &FrameworkPackage::recipe) > 0;
}

void StackImporter::finish() {
  for (const FrameworkPackage& each : frameworks_) {
    result_.frameworks.push_back({each.recipe->name, each.version});
    draft_.frameworks.emplace_back(
        trim(fmt::format("{}{} {}", each.recipe->name, each.extras.empty() ? "" : "[" + join(each.extras, ",") + "]",
                         each.is_exact && edition_ == Edition::current ? padded(each.version) : each.version)));
  }
  for (const auto& [name, evidence] : evidence_) {
    // The framework's wheel decides a component such as cuDNN, unless the file asks for that component by name.
    const bool follows = name != "cuda" && name != "python" && evidence != Evidence::by_name && !frameworks_.empty();
    if (!follows) draft_.versions.emplace(name, result_.versions[name]);
  }
  std::erase_if(result_.versions, [](const auto& entry) { return entry.second.empty(); });
}

}  // namespace gpuenv::interop
