#include "gpuenv/fix/imports.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bounds.hpp"
#include "gpuenv/recipe/modules.hpp"

namespace gpuenv::fix {
namespace {

using logs::Age;

/// Shortens an error for a comment. Its paths would name this machine, and differ from one attempt to the next.
std::string brief(const std::string& error) {
  constexpr std::size_t longest = 120;
  std::string text;
  for (const std::string& word : words(error)) {
    if (word.starts_with("(/")) continue;
    const bool is_path = std::ranges::count(word, '/') > 1 && !contains(word, "://");
    if (text.size() + (is_path ? 0 : word.size()) > longest) return text + " ...";
    text += (text.empty() ? "" : " ") + (is_path ? word.substr(word.rfind('/') + 1) : word);
  }
  return text;
}

class ImportRemedies {
 public:
  ImportRemedies(const Evidence& evidence, const verify::ImportFailure& failure)
      : evidence_(evidence), failure_(failure), error_(brief(failure.error)) {
    if (!failure.broken.empty() || !failure.code) {
      broken_ = history_of(evidence, failure.broken.empty() ? failure.package : failure.broken);
    } else {
      broken_ = {.name = failure.code->where.file, .day = evidence.code_day(failure.code->where.file)};
    }
  }

  Problem find() {
    if (!failure_.library_package.empty()) {
      remedies_.push_back({{{"conda", failure_.library_package, failure_.library_package,
                             fmt::format("{} needs {}", broken_.title(), failure_.missing_library)}}});
    }
    add_missing_package();
    add_equal_variants(broken_.name);
    for (const logs::Culprit& culprit : failure_.culprits) {
      if (!contains(recipe::variants_of(broken_.name), culprit.package)) add_equal_variants(culprit.package);
      culprit.package == "python" ? add_python() : add_pair(history_of(evidence_, culprit.package), culprit);
    }
    if (failure_.missing_module.empty() && failure_.missing_library.empty() && broken_.version) {
      if (failure_.culprits.empty()) add_later_dependencies();
      // Whatever else is wrong, a later release may have mended it, or an earlier Python may not show it.
      append(remedies_, move_forward(broken_, broken_.day, "", broken_.title() + " fails: " + error_));
      if (failure_.culprits.empty()) add_python();
    }
    // What has to move Python or to compile comes after all that does not.
    std::ranges::stable_sort(remedies_, {}, [](const Remedy& each) { return !each.unpinned.empty(); });
    if (!failure_.after.empty()) {
      // The program may well import them in the other order.
      return {Problem::Kind::import, fmt::format("import {} after {}", failure_.module, failure_.after), error_, false,
              remedies_};
    }
    const Strings names = failure_.code ? failure_.code->names : Strings();
    return {Problem::Kind::import,
            names.size() == 1 ? fmt::format("import {} from {}", names.front(), failure_.module)
                              : "import " + failure_.module,
            error_,
            !failure_.code,
            remedies_,
            remedies_.empty() ? obstacle() : "",
            broken_.locked_name};
  }

 private:
  [[nodiscard]] std::string obstacle() const {
    const std::string& module = failure_.missing_module;
    if (module.empty()) return "";
    for (const lock::Package& package : evidence_.target.packages) {
      if (package.kind() != lock::Kind::git || !package.name.starts_with(python::normalize_name(module))) continue;
      return fmt::format("{} does not install {}; clone it, and put the clone on PYTHONPATH", package.name, module);
    }
    return "nothing says which package has " + module + ", and a guess could be a stranger's";
  }

  [[nodiscard]] std::string blaming(const std::string& title) const {
    return fmt::format("{} fails with {}: {}", broken_.title(), title, error_);
  }

  /// A package may import a module without declaring it, and most modules have the name of their package. Anyone can
  /// register a name that is missing, so such a guess counts only if the name was taken before the importer came out.
  [[nodiscard]] std::optional<python::Requirement> missing_requirement() const {
    const std::string& module = failure_.missing_module;
    const std::string known =
        failure_.missing_requirement.empty() ? recipe::package_of_module(module) : failure_.missing_requirement;
    if (!known.empty()) return python::Requirement::parse(known);
    if (!broken_.version || !is_word(module, "_") || recipe::is_standard_module(module) ||
        recipe::is_stray_module(module)) {
      return std::nullopt;
    }
    const History guess = history_of(evidence_, python::normalize_name(module));
    const bool is_older =
        std::ranges::any_of(guess.releases, [&](const Release& each) { return each.day <= broken_.day; });
    return is_older ? python::Requirement::parse(guess.name) : std::nullopt;
  }

  /// Lists what the repository itself names for the module, which also tells the versions that it was written for.
  /// `known` is the module's package, if any. Otherwise a name such as tensorrt-cu12 or paddleclip is a fair guess.
  [[nodiscard]] std::vector<python::Requirement> named_requirements(const std::string& known) const {
    const std::string name = known.empty() ? python::normalize_name(cut(failure_.missing_module, ".").first) : known;
    std::vector<python::Requirement> same;
    std::vector<python::Requirement> similar;
    for (const python::Requirement& each : evidence_.named) {
      const std::string project = each.project();
      if (find_locked(evidence_.target, project) != nullptr) continue;
      if (project == name) same.push_back(each);
      if (project.starts_with(name + "-") || (name.size() > 3 && project.ends_with(name))) similar.push_back(each);
    }
    return same.empty() && known.empty() ? similar : same;
  }

  [[nodiscard]] Change addition_of(const python::Requirement& missing) const {
    const bool is_framework = evidence_.manifest.recipes->framework(missing.project()) != nullptr;
    return {is_framework ? "framework" : "pip", missing.project(), missing.brief(),
            fmt::format("{} imports {}{}", broken_.title(), failure_.missing_module,
                        broken_.version ? " without declaring it" : "")};
  }

  /// The name of some frameworks' packages depends on the CUDA version, so no table of modules can give it.
  void add_missing_framework() {
    const recipe::RecipeIndex& recipes = *evidence_.manifest.recipes;
    for (const std::string& name : recipes.framework_names()) {
      if (recipes.recipe(name).module != failure_.missing_module || evidence_.target.part(name) != nullptr) continue;
      remedies_.push_back({{addition_of({name})}});
    }
  }

  void add_missing_package() {
    const std::optional<python::Requirement> missing = missing_requirement();
    if (!failure_.missing_module.empty() && (!missing || missing->specifiers.clauses.empty())) {
      for (const python::Requirement& named : named_requirements(missing ? missing->project() : "")) {
        if (!missing || !named.specifiers.clauses.empty()) remedies_.push_back({{addition_of(named)}});
      }
    }
    if (!missing) return add_missing_framework();
    const History package = history_of(evidence_, missing->project());
    if (package.version) return add_pair(package, {package.name, Age::unknown, missing->specifiers.str()});

    const Change addition = addition_of(*missing);
    remedies_.push_back({{addition}});
    // The newest release may no longer have the module.
    for (Remedy remedy : move_back(package, broken_.day, "", "later releases lack " + failure_.missing_module)) {
      remedy.changes.insert(remedy.changes.begin(), addition);
      remedies_.push_back(std::move(remedy));
    }
  }

  /// Packages that overwrite each other's files, as OpenCV's do, all get the version of one of them. A pin rules out
  /// the others' versions.
  void add_equal_variants(const std::string& name) {
    std::vector<const lock::Package*> variants;
    for (const std::string& variant : recipe::variants_of(name)) {
      if (const lock::Package* locked = find_locked(evidence_.target, variant)) variants.push_back(locked);
    }
    for (const lock::Package* model : variants) {
      Remedy remedy{.is_gentle = true};
      for (const lock::Package* other : variants) {
        if (other->version == model->version) continue;
        remedy.changes.push_back({"constraints", other->name, other->name + "==" + model->version,
                                  fmt::format("it writes the same files as {} {}", model->name, model->version)});
      }
      if (!remedy.changes.empty()) remedies_.push_back(std::move(remedy));
    }
  }

  /// A crash blames nobody, so suspicion falls on the package's own dependencies that came out after it. A plugin that
  /// bears its name goes first, and then the latest.
  void add_later_dependencies() {
    constexpr std::size_t most = 2;
    const lock::Package* locked = find_locked(evidence_.target, broken_.locked_name);
    if (locked == nullptr || !locked->is_python() || !broken_.day) return;
    std::vector<History> later;
    for (const std::string& text : locked->depends) {
      const auto needed = python::Requirement::parse(text);
      if (!needed || find_locked(evidence_.target, needed->project()) == nullptr) continue;
      History dependency = history_of(evidence_, needed->project());
      if (dependency.day > broken_.day) later.push_back(std::move(dependency));
    }
    std::ranges::stable_sort(later, std::greater(), [&](const History& each) {
      return std::pair(each.name.starts_with(broken_.name), each.day);
    });
    later.resize(std::min(later.size(), most));
    for (const History& dependency : later) {
      const std::vector<Remedy> bounds = move_back(dependency, broken_.day, "", blaming(dependency.title()));
      if (!bounds.empty()) remedies_.push_back(bounds.front());
    }
  }

  void add_python() {
    const NumericVersion minor = minor_of(find_locked(evidence_.target, "python")->version);
    const std::string reason = blaming("Python " + minor.str());
    append(remedies_, move_forward(broken_, python_history(evidence_)[minor], "", reason));
    append(remedies_, older_python(evidence_, minor, broken_.day, reason));
  }

  /// Of the two, the culprit moves first. If the manifest holds it where it is, the broken package moves instead.
  void add_pair(const History& culprit, const logs::Culprit& blamed) {
    if (culprit.name == broken_.name) {
      const NumericVersion minor = minor_of(find_locked(evidence_.target, "python")->version);
      return append(remedies_, move_back(culprit, python_history(evidence_)[minor], blamed.bound,
                                         blaming("Python " + minor.str())));
    }
    const std::string reason = blaming(culprit.title());
    const bool is_dated = culprit.day && broken_.day;
    const bool is_too_new =
        blamed.age == Age::unknown ? !is_dated || culprit.day > broken_.day : blamed.age == Age::too_new;
    const auto back = [&](std::optional<Day> day) {
      append(remedies_, move_back(culprit, day, blamed.bound, reason));
      append(remedies_, move_forward(broken_, culprit.day, "", reason));
    };
    const auto forward = [&] {
      append(remedies_, move_forward(culprit, std::max(broken_.day, culprit.day), blamed.bound, reason));
      append(remedies_, move_back(broken_, culprit.day, "", reason));
    };
    is_too_new ? back(broken_.day) : forward();
    if (blamed.age != Age::unknown) return;
    // Code may also rest on a release that was already old when it was written.
    is_too_new ? forward() : back(is_dated ? std::optional(*culprit.day - resolve::days_in_a_year) : std::nullopt);
  }

  const Evidence& evidence_;
  const verify::ImportFailure& failure_;
  std::string error_;
  History broken_;  // For the repository's own code, this has only the file's name and day.
  std::vector<Remedy> remedies_;
};

}  // namespace

Problem import_problem(const Evidence& evidence, const verify::ImportFailure& failure) {
  return ImportRemedies(evidence, failure).find();
}

}  // namespace gpuenv::fix
