#include "gpuenv/recipe/index.hpp"

#include <algorithm>
#include <utility>

#include "gpuenv/nvidia/fatbin.hpp"
#include "gpuenv/os/files.hpp"
#include "releases.hpp"

namespace gpuenv::recipe {

EmbeddedFiles embedded_files();

namespace {

constexpr std::uint64_t max_recipe_size = 4'000'000;

}  // namespace

RecipeIndex RecipeIndex::built_in() {
  RecipeIndex recipes;
  for (const EmbeddedFile& file : embedded_files()) {
    if (contains(file.name, "recipes/messages/")) {
      recipes.unread_messages_.push_back(file);
    } else {
      recipes.add(parse_json(file.text, std::string(file.name)), true);
    }
  }
  return recipes;
}

void RecipeIndex::add_directory(const fs::path& directory) {
  for (const fs::path& path : os::list_directory(directory)) {
    if (fs::is_directory(fs::symlink_status(path))) add_directory(path);
    if (path.extension() == ".yaml" || path.extension() == ".yml") {
      add(parse_yaml(os::read_input_file(path, max_recipe_size), path.string()), false);
    }
  }
}

void RecipeIndex::add(Value document, bool built_in) {
  document.require_format(format_version);
  const Strings kinds{"framework", "component", "extension", "tables", "messages"};
  const Value& kind = document.required("kind");
  if (!contains(kinds, kind.text())) {
    throw kind.error("unknown kind '" + kind.text() + "'").with_hint(nearest_or_all(kind.text(), kinds, "kinds"));
  }
  if (kind.text() == "tables") {
    add_tables(document);
    if (built_in) {
      unread_archives_.push_back(document["archives"]);
    } else {
      const std::vector<Archive> archives = read_archives(document["archives"]);
      archives_.insert(archives_.begin(), archives.begin(), archives.end());
    }
    return;
  }
  if (kind.text() == "extension") {
    const Extension extension = read_extension(document);
    extensions_[extension.project] = extension;
    return;
  }
  if (kind.text() == "messages") {
    const std::vector<Message> messages = read_messages(document);
    messages_.insert(messages_.begin(), messages.begin(), messages.end());
    return;
  }
  Recipe recipe = built_in ? read_heading(document) : read_recipe(document);
  recipe.built_in = built_in;
  // A team's recipe for a project takes it over, whatever the team calls it.
  std::erase_if(recipes_, [&](const auto& other) {
    return !built_in && other.second.built_in &&
           std::any_of(recipe.projects.begin(), recipe.projects.end(),
                       [&](const std::string& project) { return contains(other.second.projects, project); });
  });
  const std::string name = recipe.name;
  recipes_[name] = std::move(recipe);
  unread_.erase(name);
  if (built_in) unread_.emplace(name, std::move(document));
}

const Recipe& RecipeIndex::recipe(const std::string& name) const {
  Recipe& found = recipes_.at(name);
  if (const auto document = unread_.extract(name)) read_releases(document.mapped(), found);
  return found;
}

const std::map<std::string, Recipe>& RecipeIndex::all() const {
  for (const auto& entry : recipes_) static_cast<void>(recipe(entry.first));
  return recipes_;
}

const std::vector<Message>& RecipeIndex::messages() const {
  for (const EmbeddedFile& file : std::exchange(unread_messages_, {})) {
    const std::vector<Message> messages = read_messages(parse_json(file.text, std::string(file.name)));
    messages_.insert(messages_.end(), messages.begin(), messages.end());
  }
  return messages_;
}

const Extension* RecipeIndex::extension(const std::string& project) const {
  return extensions_.contains(project) ? &extensions_.at(project) : nullptr;
}

const Compiler* RecipeIndex::compiler(const NumericVersion& cuda) const {
  const auto found = std::find_if(compilers_.begin(), compilers_.end(),
                                  [&](const Compiler& each) { return each.cuda.overlaps(cuda); });
  return found == compilers_.end() ? nullptr : &*found;
}

const std::vector<Archive>& RecipeIndex::archives() const {
  for (const Value& table : std::exchange(unread_archives_, {})) {
    const std::vector<Archive> archives = read_archives(table);
    archives_.insert(archives_.end(), archives.begin(), archives.end());
  }
  return archives_;
}

void RecipeIndex::add_tables(const Value& document) {
  document.allow_keys({"format", "kind", "drivers", "gpus", "projects", "pythons", "compilers", "archives"});
  const std::vector<Compiler> compilers = read_compilers(document["compilers"]);
  compilers_.insert(compilers_.begin(), compilers.begin(), compilers.end());
  for (const Value& minor : document["pythons"].items())
    pythons_.insert(minor.parsed<NumericVersion>("a Python version"));
  for (const Value& row : document["drivers"].members()) {
    row.allow_keys({"linux", "windows"});
    const auto cuda = NumericVersion::parse(row.key());
    if (!cuda) throw row.error("'" + row.key() + "' is not a CUDA version");
    Drivers& drivers = cuda->size() == 1 ? family_drivers_[cuda->part(0)] : toolkit_drivers_[*cuda];
    drivers = {read_numbers(row["linux"], "a driver version"), read_numbers(row["windows"], "a driver version")};
  }
  for (const Value& row : document["gpus"].members()) {
    const auto capability = nvidia::Capability::parse(row.key());
    if (!capability) throw row.error("'" + row.key() + "' is not a compute capability");
    for (const std::string& name : row.texts()) gpus_[name] = *capability;
  }
  for (const auto& [conda_name, project] : document["projects"].text_map()) {
    projects_[conda_name] = python::normalize_name(project);
  }
}

const Recipe* RecipeIndex::framework(std::string_view name) const {
  const std::string wanted = python::normalize_name(name);
  for (const auto& [own_name, recipe] : recipes_) {
    if (recipe.kind == Recipe::Kind::framework &&
        (own_name == wanted || contains(recipe.projects, wanted) || contains(recipe.aliases, wanted))) {
      return &this->recipe(own_name);
    }
  }
  return nullptr;
}

Strings RecipeIndex::framework_names() const {
  Strings names;
  for (const auto& [name, recipe] : recipes_) {
    if (recipe.kind == Recipe::Kind::framework) names.push_back(name);
  }
  return names;
}

nvidia::Needs RecipeIndex::needs(const Recipe& recipe, const Release& release, Platform platform) const {
  nvidia::Needs needs;
  nvidia::Code code{recipe.title + " " + release.series.str(), release.sass, release.ptx};
  if (release.built_with) {
    needs.driver = driver_floor(*release.built_with, platform);
    code.ptx_driver = own_driver(*release.built_with, platform);
  }
  needs.add({.driver = release.driver});
  if (!code.sass.empty() || !code.ptx.empty()) needs.code.push_back(std::move(code));
  return needs;
}

std::vector<std::pair<NumericVersion, NumericVersion>> RecipeIndex::cuda_drivers(Platform platform) const {
  std::vector<std::pair<NumericVersion, NumericVersion>> rows;
  for (const auto& [cuda, drivers] : toolkit_drivers_) {
    if (const auto& driver = drivers.on(platform)) rows.emplace_back(cuda, *driver);
  }
  return rows;
}

std::optional<NumericVersion> RecipeIndex::own_driver(const NumericVersion& cuda, Platform platform) const {
  const auto own = toolkit_drivers_.find(cuda);
  return own != toolkit_drivers_.end() ? own->second.on(platform) : std::nullopt;
}

std::optional<NumericVersion> RecipeIndex::driver_floor(const NumericVersion& cuda, Platform platform) const {
  const auto family = family_drivers_.find(cuda.part(0));
  std::optional<NumericVersion> floor = own_driver(cuda, platform);
  if (family != family_drivers_.end() && family->second.on(platform) &&
      (!floor || *family->second.on(platform) < *floor)) {
    floor = family->second.on(platform);
  }
  return floor;
}

std::set<nvidia::Capability> RecipeIndex::capabilities(Platform platform) const {
  std::set<nvidia::Capability> known;
  for (const auto& [name, capability] : gpus_) {
    if (platform == Platform::linux_aarch64 || !nvidia::is_arm_only(capability)) known.insert(capability);
  }
  return known;
}

std::string RecipeIndex::project_of(const std::string& conda_name) const {
  const auto found = projects_.find(conda_name);
  return found != projects_.end() ? found->second : python::normalize_name(conda_name);
}

}  // namespace gpuenv::recipe
