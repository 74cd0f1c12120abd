// This is the `libraries` check for an environment that has a lockfile. A fault that shows when the environment is
// activated is a failure. One that shows only without activation, as when an editor starts Python, is a warning,
// because it depends on the shell and not on the environment.
#include "libraries.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/base/worker_pool.hpp"
#include "gpuenv/nvidia/library_names.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "load_failures.hpp"
#include "trace.hpp"

namespace gpuenv::verify {
namespace {

void add_new(Strings& list, const Strings& names) {
  std::copy_if(names.begin(), names.end(), std::back_inserter(list),
               [&](const std::string& name) { return !contains(list, name); });
}

class LibraryCheck {
 public:
  LibraryCheck(const Context& context, const lock::Target& target, const os::Environment& unactivated,
               const prefix::FileManifest& file_manifest, const std::vector<Binary>& binaries)
      : activated_(context),
        plain_(context.under(unactivated)),
        target_(target),
        file_manifest_(file_manifest),
        binaries_(binaries) {}

  Check run() {
    list_names();
    if (names_.empty() && frameworks_.empty()) {
      return not_applicable("libraries", "no recipe names a GPU library for this environment");
    }
    WorkerPool pool(1);
    auto unactivated = pool.submit([&] { return ask_without_activation(); });
    Strings question{"libraries"};
    add_new(question, names_);
    judge_activated(names_.empty() ? Answer{Value::map()} : ask_probe(activated_, question));
    for (const std::string& package : frameworks_) judge_trace(package);
    if (const Answer answer = unactivated.get(); findings_.empty()) judge_unactivated(answer);
    for (Finding& finding : obstacles(activated_, binaries_, Status::warning)) findings_.push_back(std::move(finding));
    if (names_.empty() && traced_ == 0 && findings_.empty()) {
      return {.name = "libraries", .detail = "the framework has its GPU libraries built in", .is_settled = true};
    }
    Check check = conclude("libraries", std::move(findings_), summary());
    check.facts = Value::map().set("libraries", std::move(facts_));
    return check;
  }

 private:
  /// Collects the libraries that the lockfile names, and the unversioned names by which a framework opens them.
  void list_names() {
    for (const lock::Part& part : target_.stack) {
      add_new(names_, part.libraries);
      if (!part.is_framework() || target_.host.cpu_only) continue;
      frameworks_.push_back(part.packages.front());
      modules_.push_back(part.module);
      add_new(preloaded_, part.libraries);
      const recipe::Recipe* recipe = activated_.recipes.framework(part.name);
      for (const std::string& name : recipe != nullptr ? recipe->opens : Strings()) {
        const auto is_it = [&](const std::string& soname) { return soname.starts_with(name + "."); };
        if (std::any_of(part.libraries.begin(), part.libraries.end(), is_it)) add_new(names_, {name});
      }
    }
  }

  /// Has the unactivated Python load the libraries that the framework opens, and then those that cuDNN opens.
  [[nodiscard]] Answer ask_without_activation() const {
    if (preloaded_.empty()) return {Value::map()};
    Strings question{"load", join(modules_, " ")};
    add_new(question, preloaded_);
    const lock::Part* cudnn = target_.part("cudnn");
    if (cudnn != nullptr && !cudnn->libraries.empty() && contains(preloaded_, cudnn->libraries.front())) {
      const fs::path opener =
          prefix::cuda_home(plain_.root) / layout_.cuda().shared_libraries / cudnn->libraries.front();
      const binary::SearchPath search(layout_.loader(), plain_.environment, plain_.python, {opener});
      for (const std::string& name : cudnn->libraries) {
        // On Windows the startup hook changes PATH, so only the process itself can tell which file it gets.
        if (!contains(preloaded_, name)) question.push_back(on_windows() ? name : search.find(name));
      }
    }
    return ask_python(plain_, question);
  }

  void judge_activated(const Answer& answer) {
    if (!answer.value.present()) {
      findings_.push_back(explained(activated_, answer.log,
                                    {Status::failed, Cause::files_damaged, "loading them " + answer.problem,
                                     "'gpuenv verify --deep' shows whether a library is damaged."}));
    }
    for (const Value& loaded : answer.value["libraries"].members()) {
      const auto failure = load_error(activated_, activated_.probe.front(), loaded.key(), loaded);
      facts_.set(loaded.key(), loaded);
      // Some of cuDNN 9 is linked against the driver, which a login node lacks.
      if (failure && needs_absent_driver(activated_, failure->error)) {
        skipped_.push_back(loaded.key());
      } else if (failure) {
        findings_.push_back(failure->finding);
      } else {
        judge_loaded(loaded);
      }
    }
    if (findings_.empty()) judge_closure(activated_, answer, Status::failed, "");
  }

  /// Returns the package's file that a library in CUDA_HOME stands for. On Linux that library is a symlink, which the
  /// child has resolved. On Windows it is a hard link, or a copy where the filesystem has none.
  [[nodiscard]] fs::path original_of(const fs::path& library) const {
    if (!on_windows()) return library;
    std::error_code ignored;
    fs::path copied = library;
    const bool is_copy = fs::hard_link_count(library, ignored) == 1;
    for (const Binary& binary : binaries_) {
      if (lower(binary.name()) != lower(library.filename().string()) || !binary.framework.empty()) continue;
      if (fs::equivalent(binary.file, library, ignored)) return binary.file;
      if (is_copy && fs::file_size(binary.file, ignored) == fs::file_size(library, ignored)) copied = binary.file;
    }
    return copied;
  }

  /// Checks that a library came from the locked package, and that it reports the locked version.
  void judge_loaded(const Value& loaded) {
    const std::string& name = loaded.key();
    const fs::path path = loaded["path"].text();
    const prefix::InstalledFile* file = file_manifest_.find(activated_.shown(original_of(path)));
    if (!activated_.holds(path)) {
      findings_.push_back(shadowed(activated_, Status::failed, name, path));
      return;
    }
    const auto add = [&](Cause cause, const std::string& detail) {
      findings_.push_back({Status::failed, cause, detail,
                           "Run 'gpuenv verify --repair', and see what else in the manifest brings this file."});
    };
    if (file == nullptr) {
      add(Cause::library_shadowed, fmt::format("{} comes from {}, which gpuenv did not install", name, path.string()));
      return;
    }
    for (const lock::Part& part : target_.stack) {
      if (part.is_framework() || !contains(part.libraries, name)) continue;
      const auto packages = target_.packages_of(part);
      // conda's cuda-cudart has only symlinks, to the files of cuda-cudart_linux-64.
      const auto holds_it = [&](const lock::Package* package) {
        return package->file == file->owner || file->owner.starts_with(package->name + "_linux-");
      };
      if (std::none_of(packages.begin(), packages.end(), holds_it)) {
        add(Cause::library_shadowed,
            fmt::format("{} comes from {}, not from the locked {}", name, file->owner, part.name));
      }
      // CUDA's libraries have version numbers of their own.
      const auto reported = part.name == "cuda" ? std::nullopt : NumericVersion::parse(loaded["version"].text_or(""));
      if (const auto locked = NumericVersion::parse(part.version); reported && locked && !locked->is_in(*reported)) {
        add(wrong_version_of(part.name),
            fmt::format("{} is version {}, and the lockfile has {}", name, reported->str(), part.version));
      }
    }
  }

  /// Reports each of NVIDIA's libraries that the child loaded from outside the environment, even as a dependency.
  void judge_closure(const Context& context, const Answer& answer, Status status, const std::string& when) {
    for (const fs::path file : answer.value["loaded"].texts()) {
      if (nvidia::toolkit_stem(file.filename().native()).empty() || context.holds(file)) continue;
      findings_.push_back(shadowed(context, status, when + file.filename().string(), file));
    }
  }

  void judge_unactivated(const Answer& answer) {
    const auto warn = [&](Finding finding) {
      finding.status = Status::warning;
      finding.detail.insert(0, without_activation);
      finding.fix += " Or activate the environment.";
      findings_.push_back(std::move(finding));
    };
    if (!answer.value.present()) {
      warn(explained(plain_, answer.log,
                     {Status::warning, Cause::unknown, "Python " + answer.problem, "Unset PYTHONHOME."}));
    }
    judge_closure(plain_, answer, Status::warning, without_activation);
    for (const Value& loaded : answer.value["libraries"].members()) {
      if (!findings_.empty()) break;
      const auto failure = load_error(plain_, plain_.python, fs::path(loaded.key()).filename().string(), loaded);
      if (failure && !needs_absent_driver(plain_, failure->error)) warn(failure->finding);
    }
  }

  /// Checks the libraries that a framework's binaries are linked against, which the lockfile may not name.
  void judge_trace(const std::string& package) {
    Trace linked = trace(activated_, binaries_, package);
    traced_ += linked.toolkit.size();
    findings_.insert(findings_.end(), linked.findings.begin(), linked.findings.end());
    for (const auto& [name, file] : linked.toolkit) {
      if (is_left_out(target_, name)) continue;
      if (contains(names_, name) && (file.empty() || activated_.holds(file))) continue;
      if (!file.empty() && !activated_.holds(file)) {
        findings_.push_back(shadowed(activated_, Status::warning, package + "'s " + name, file));
      } else if (file.empty()) {
        findings_.push_back(load_failure(activated_, package, missing_library_message(name)));
        findings_.back().status = Status::warning;  // The module that needs it may be optional.
      }
    }
    // The startup hook gives an unactivated Python on Windows the directories of an activated one.
    if (!findings_.empty() || on_windows() || !plain_.environment.contains(layout_.loader().library_path.name)) return;
    for (const auto& [name, file] : trace(plain_, binaries_, package).toolkit) {
      if (file.empty() || plain_.holds(file) || contains(preloaded_, name) || is_left_out(target_, name)) continue;
      findings_.push_back(shadowed(plain_, Status::warning, without_activation + name, file));
    }
  }

  [[nodiscard]] std::string summary() const {
    Strings components;
    for (const lock::Part& part : target_.stack) {
      if (!part.is_framework()) components.push_back(part.name + " " + part.version);
    }
    return fmt::format("{}{} load from the environment ({}){}{}", skipped_.empty() ? "all " : "",
                       names_.empty() ? traced_ : names_.size() - skipped_.size(), join(components, ", "),
                       frameworks_.empty() ? "" : ", with and without activation",
                       skipped_.empty() ? "" : "; skipped for lack of a driver: " + join(skipped_, ", "));
  }

  static constexpr const char* without_activation = "without activation, ";

  const prefix::Layout& layout_ = prefix::Layout::native();
  const Context& activated_;
  const Context plain_;
  const lock::Target& target_;
  const prefix::FileManifest& file_manifest_;
  const std::vector<Binary>& binaries_;
  Strings names_;
  Strings preloaded_;  // Python's startup hook loads these.
  Strings frameworks_;
  Strings modules_;
  Strings skipped_;
  std::size_t traced_ = 0;
  std::vector<Finding> findings_;
  Value facts_ = Value::map();
};

}  // namespace

Check check_libraries(const Context& context, const lock::Target& target, const os::Environment& unactivated,
                      const prefix::FileManifest& file_manifest, const std::vector<Binary>& binaries) {
  if (contains(context.skip, "libraries")) return {"libraries", Status::skipped, skipped_as_asked};
  return LibraryCheck(context, target, unactivated, file_manifest, binaries).run();
}

}  // namespace gpuenv::verify
