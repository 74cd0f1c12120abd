#include "gpuenv/logs/blame.hpp"

#include <algorithm>

#include "blame_rules.hpp"
#include "gpuenv/python/name.hpp"
#include "gpuenv/recipe/modules.hpp"
#include "stated_requirement.hpp"

namespace gpuenv::logs {
namespace {

constexpr const char* python_itself = "python";

/// Tells whether a frame runs Python's own code, which only passes an error on.
bool is_pythons(const Frame& frame) {
  const std::string file = lower(replace_all(frame.file, "\\", "/"));
  if (contains(file, "-packages/")) return false;
  return file.starts_with('<') ? file.starts_with("<frozen")
                               : contains(file, "/lib/python") || contains(file, "/lib/importlib/") ||
                                     file.ends_with(".pyx") || file.ends_with(".pxd");
}

/// Lists the dotted names in a line of source.
Strings names_in(std::string code) {
  std::replace_if(
      code.begin(), code.end(), [](char c) { return !is_alnum(c) && c != '_' && c != '.'; }, ' ');
  return words(code);
}

/// Works out what one exception blames.
class Inquiry {
 public:
  /// `frames` lead from the program's start to where the exception was raised.
  Inquiry(const Exception& exception, const std::vector<Frame>& frames, const Installed& installed,
          const Strings& used_modules)
      : exception_(exception), installed_(installed), used_modules_(used_modules) {
    blame_.error = exception.line;
    for (const Frame& frame : frames) {
      if (is_pythons(frame)) continue;
      owners_.push_back(installed.owner_of_file(frame.file));
      code_ = frame.code;
      if (owners_.back().empty()) asks_for_a_name_ = code_.starts_with("from ");
      in_import_ = in_import_ || (!owners_.back().empty() && frame.function == "<module>");
      in_module_body_ = frame.function == "<module>";
    }
    // A compiled module has no frame, but the loader's message begins with its path.
    const std::string file(cut(cut(exception.line, ": ").second, ": ").first);
    if (const std::string owner = installed.owner_of_file(file); !owner.empty() && !contains(file, " (")) {
      owners_.push_back(owner);
    }
  }

  Blame run() {
    blame_.broken = innermost();
    if (!judge(exception_.line)) {
      const bool is_known = std::ranges::any_of(exception_.more, [&](const std::string& line) { return judge(line); });
      if (!is_known && in_import_) guess();
      // A package that has imported and then refuses a name, as pydantic 2 does, has most likely dropped it.
      if (!is_known && !in_import_ && asks_for_a_name_ && !innermost().empty()) {
        blame_.is_guess = true;
        accuse({innermost(), Age::too_new});
      }
    }
    return std::move(blame_);
  }

  Blame run(const RuleMatch& rule, const std::string& package) {
    owners_ = {package};
    blame_.broken = package;
    apply(rule);
    return std::move(blame_);
  }

 private:
  [[nodiscard]] std::string innermost() const { return owners_.empty() ? "" : owners_.back(); }

  /// Returns the innermost owner other than `package`, which is an empty string for the program's own code.
  [[nodiscard]] std::optional<std::string> user_of(const std::string& package) const {
    const auto other = std::find_if(owners_.rbegin(), owners_.rend(), [&](const auto& one) { return one != package; });
    return other == owners_.rend() ? std::nullopt : std::optional(*other);
  }

  bool judge(const std::string& line) {
    const auto rule = match_raised(line, code_);
    if (rule && apply(*rule)) return true;
    const auto stated = stated_requirement(line, installed_);
    if (stated) accuse(*stated);
    return stated.has_value();
  }

  /// Returns false if the rule turns out to say nothing about this exception.
  bool apply(const RuleMatch& rule) {
    switch (rule.blames) {
      case Blames::package:
        return accuse_named(rule);
      case Blames::module:
        return accuse_owner(rule.module);
      case Blames::missing_module:
        miss_module(rule.module);
        return true;
      case Blames::missing_package:
        blame_.missing_requirement = package_named(rule.culprit.package, {});
        return true;
      case Blames::library:
        blame_.missing_library = rule.library;
        blame_.library_package = recipe::conda_package_of_library(rule.library);
        return true;
      case Blames::callee:
        return accuse_callee();
      case Blames::newer_python:
        if (!innermost().empty()) accuse_dependency(Age::too_new);
        if (!innermost().empty() || !contains(exception_.line, "SyntaxError")) {
          blame_.culprits.push_back({python_itself, Age::too_old});
        }
        return true;
      case Blames::gpu:
        blame_.wants = Wants::gpu;
        return true;
      case Blames::display:
        blame_.wants = Wants::display;
        return true;
      case Blames::network:
        blame_.wants = Wants::network;
        return true;
      case Blames::nothing:
        break;
    }
    return true;
  }

  /// Makes a package the culprit, and the innermost code outside it the broken one. A package that is not installed is
  /// missing instead.
  void accuse(Culprit culprit) {
    if (installed_.is_known() && culprit.package != python_itself && installed_.find(culprit.package) == nullptr) {
      blame_.missing_requirement = culprit.package + culprit.bound;
      return;
    }
    const auto user = user_of(culprit.package);
    if (!user && !owners_.empty()) return;  // The package fails against itself.
    blame_.broken = user.value_or("");
    blame_.culprits.push_back(std::move(culprit));
  }

  bool accuse_named(const RuleMatch& rule) {
    Culprit culprit = rule.culprit;
    std::string name = package_named(culprit.package, installed_);
    if (name.empty()) name = python::normalize_name(culprit.package);
    if (name != culprit.package && package_named(name, installed_).empty()) return false;
    culprit.package = name;
    accuse(culprit);
    // A module that its package has dropped is missing as well.
    const auto module = cut(cut(exception_.line, "No module named '").second, "'").first;
    if (!module.empty() && !contains(module, ".") && name != python_itself) blame_.missing_module = module;
    return true;
  }

  bool accuse_owner(const std::string& module) {
    std::string owner = installed_.owner_of_module(module);
    if (owner.empty() && recipe::is_standard_module(module)) owner = python_itself;
    // In a log, a module may also be the program's own, unless the table or the message's path shows its package.
    const bool is_package = installed_.is_known() || owner == python_itself || !innermost().empty() ||
                            !recipe::package_of_module(module).empty() || contains(exception_.line, "-packages");
    if (!owner.empty() && is_package) accuse({owner});
    return !owner.empty();
  }

  void miss_module(const std::string& module) {
    Strings parts = split(module, '.');
    std::string root = parts.front();
    for (std::size_t i = 1; i < parts.size() && recipe::is_namespace_module(root); ++i) root += "." + parts[i];
    // Python names the first part that it cannot find, so the parts before it exist.
    const bool exists = installed_.is_known() ? !installed_.owner_of_module(module).empty() : root != module;
    if ((exists || recipe::is_standard_module(module)) && accuse_owner(module)) return;
    // For a namespace that is missing altogether, only the source says which of its members is wanted.
    for (const std::string& name :
         recipe::is_namespace_module(root) ? names_in(replace_all(code_, " import ", ".")) : Strings()) {
      parts = split(name, '.');
      if (parts.size() > 1 && parts.front() == root) root += "." + parts[1];
    }
    blame_.missing_module = root;
    const std::string project = recipe::package_of_module(root);
    if (const InstalledPackage* package = installed_.find(project)) return accuse({package->name});
    blame_.missing_requirement = project;
  }

  /// Lists the other packages whose objects the failing line names.
  [[nodiscard]] Strings packages_used() const {
    Strings modules = used_modules_;
    for (const std::string& name : names_in(code_)) {
      const bool is_imported = code_.starts_with("from " + name + " ") || code_.starts_with("import " + name);
      if (is_imported || (contains(name, ".") && !recipe::package_of_module(name).empty())) modules.push_back(name);
    }
    Strings packages;
    for (const std::string& module : modules) {
      const std::string owner = installed_.owner_of_module(module);
      if (!owner.empty() && owner != innermost() && !contains(packages, owner)) packages.push_back(owner);
    }
    return packages;
  }

  /// A call with the wrong arguments never enters its function, so the traceback ends at the caller or at a decorator.
  bool accuse_callee() {
    if (!innermost().empty() && contains(code_, "**") && !in_module_body_ && user_of(innermost())) {
      accuse({innermost()});
    }
    for (const std::string& package : packages_used()) blame_.culprits.push_back({package});
    return !blame_.culprits.empty();
  }

  /// Blames the innermost package, for the sake of the package that uses it if there is one.
  void accuse_dependency(Age age) {
    if (const auto user = user_of(innermost()); user && !user->empty()) blame_.broken = *user;
    blame_.culprits.push_back({innermost(), age});
  }

  /// Handles an unknown error during an import. It arose in a function that another package called, or else in a
  /// module's own statement, which may use other packages.
  void guess() {
    if (innermost().empty()) return;
    blame_.is_guess = true;
    const Strings used = packages_used();
    const auto user = user_of(innermost());
    if (user && !user->empty() && (used.empty() || !in_module_body_)) accuse_dependency(Age::unknown);
    for (const std::string& package : used) {
      if (package != blame_.broken) blame_.culprits.push_back({package});
    }
  }

  const Exception& exception_;
  const Installed& installed_;
  const Strings& used_modules_;
  Strings owners_;    // These own the frames, from the outermost on. The program's own code has an empty name.
  std::string code_;  // This is the source of the innermost frame.
  bool asks_for_a_name_ = false;  // The program's innermost statement is `from module import name`.
  bool in_import_ = false;
  bool in_module_body_ = false;
  Blame blame_;
};

int certainty_of(const Blame& blame) {
  if (blame.is_guess) return blame.culprits.empty() ? 0 : 1;
  return blame.has_remedy() || blame.wants != Wants::nothing || !blame.missing_library.empty() ? 2 : 0;
}

/// Takes over what another exception of the chain knows about the same culprits.
void add_hints(Blame& blame, const Blame& other) {
  for (Culprit& culprit : blame.culprits) {
    for (const Culprit& same : other.culprits) {
      if (same.package == culprit.package && culprit.age == Age::unknown && culprit.bound.empty()) culprit = same;
    }
  }
}

}  // namespace

Blame blame_traceback(const Traceback& traceback, const Installed& installed, const Strings& used_modules) {
  Blame best;
  std::vector<Frame> frames;
  const Strings none;
  // The last exception counts, unless it only wraps an earlier one or says less. The frames of an earlier exception
  // begin where it was caught, so those of the later ones lead to them.
  bool is_wrapped = true;
  for (std::size_t i = traceback.size(); i-- > 0;) {
    const Exception& exception = traceback[i];
    frames.insert(frames.end(), exception.frames.begin(), exception.frames.end());
    const bool is_last = &exception == &traceback.back();
    Blame blame = Inquiry(exception, frames, installed, is_last || is_wrapped ? used_modules : none).run();
    if (is_last || certainty_of(blame) > certainty_of(best) ||
        (is_wrapped && certainty_of(blame) == certainty_of(best))) {
      std::swap(best, blame);
    }
    add_hints(best, blame);
    is_wrapped = is_wrapped && exception.wraps;
  }
  return best;
}

Blame blame_traceback(std::string_view text, const Installed& installed, const Strings& used_modules) {
  TracebackReader reader;
  std::uint64_t number = 0;
  for (const std::string& line : split(text, '\n')) reader.read(line, ++number);
  // A message may quote further tracebacks, so an earlier one counts if the later ones say less.
  Blame best;
  for (const Traceback& traceback : reader.finish()) {
    Blame blame = blame_traceback(traceback, installed, used_modules);
    const bool is_quoted = traceback.back().frames.empty();
    if (best.error.empty() || certainty_of(blame) >= certainty_of(best) + (is_quoted ? 1 : 0)) std::swap(best, blame);
    add_hints(best, blame);
  }
  return best;
}

Blame blame_output(std::string_view output, const std::string& package, const Installed& installed) {
  for (const std::string& line : split(output, '\n')) {
    const auto rule = match_printed(line);
    if (!rule) continue;
    const Exception printed{.line = std::string(trim(line))};
    const std::string printer = installed.owner_of_file(cut(line, ":").first);
    return Inquiry(printed, {}, installed, {}).run(*rule, printer.empty() ? package : printer);
  }
  return {};
}

}  // namespace gpuenv::logs
