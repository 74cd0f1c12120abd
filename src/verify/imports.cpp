#include "imports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <variant>

#include "dll_failures.hpp"
#include "gpuenv/logs/advice.hpp"
#include "gpuenv/nvidia/library_names.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/limits.hpp"
#include "gpuenv/recipe/modules.hpp"
#include "package_modules.hpp"

namespace gpuenv::verify {
namespace {

constexpr const char* name = "imports";
constexpr std::size_t most_processes = 4;
constexpr std::size_t longest_error = 300;

/// One import statement.
struct Step {
  std::string module;
  std::string name;  // If this is set, the statement is `from module import name`.
  const python::CodeImport* code = nullptr;

  [[nodiscard]] std::string statement() const {
    return name.empty() ? "import " + module : fmt::format("from {} import {}", module, name);
  }
};

/// The imports of one package, which share a process. `package` is empty if no package has the modules.
struct Job {
  std::string package;
  std::vector<Step> steps;
  bool is_pair = false;  // It imports another framework and then the package's own, both of which import alone.

  [[nodiscard]] std::string title() const {
    return package.empty() ? std::string(cut(steps.front().module, ".").first) : package;
  }

  /// Returns the name under which the memory has the job's result.
  [[nodiscard]] std::string id() const {
    Strings statements;
    for (const Step& step : steps) statements.push_back(step.statement() + (step.code != nullptr ? " in code" : ""));
    return join(statements, "; ");
  }
};

std::vector<Job> plan_jobs(const logs::Installed& installed, const ImportsToTry& wanted) {
  std::vector<Job> jobs;
  const auto job_for = [&](const std::string& package, const std::string& module) -> Job& {
    const std::string title = package.empty() ? std::string(cut(module, ".").first) : package;
    const auto found = std::ranges::find(jobs, title, &Job::title);
    return found != jobs.end() ? *found : jobs.emplace_back(Job{package});
  };
  Strings tried = wanted.tried;
  for (const std::string& package : wanted.packages) {
    for (const std::string& module : main_modules(package, installed)) {
      if (contains(tried, module)) continue;
      tried.push_back(module);
      const std::string owner = installed.owner_of_module(module);
      Job& job = job_for(owner.empty() ? installed.find(package)->name : owner, module);
      job.steps.push_back({module});
      for (const std::string& lazy : recipe::lazy_names_of(module)) job.steps.push_back({module, lazy});
    }
  }
  for (const python::CodeImport& code : wanted.code) {
    Job& job = job_for(installed.owner_of_module(code.module), code.module);
    job.steps.push_back({code.module, "", &code});
    for (const std::string& imported : code.names) job.steps.push_back({code.module, imported, &code});
  }
  return jobs;
}

/// Two frameworks may export the same symbols or load the same library, so that the one which comes second fails.
void plan_pairs(const logs::Installed& installed, Strings frameworks, const Report& report, std::vector<Job>& jobs) {
  for (const ImportFailure& failure : report.import_failures) std::erase(frameworks, failure.module);
  for (const std::string& first : frameworks) {
    for (const std::string& second : frameworks) {
      if (first != second) jobs.push_back({installed.owner_of_module(second), {{first}, {second}}, true});
    }
  }
}

/// An import takes far less time than a computation for which the driver must compile PTX, so it gets a fifth of a long
/// time limit.
std::chrono::seconds limit_of_one(const Context& context) {
  return std::max(std::min(context.time_limit, std::chrono::seconds(120)), context.time_limit / 5);
}

/// Has imports.py run the jobs in `scratch`, which takes whatever the imports write to where they run.
Answer run_jobs(const Context& context, const std::vector<Job>& jobs, const os::ScopedDirectory& scratch) {
  Value listed = Value::list();
  std::size_t steps = 0;
  for (const Job& job : jobs) {
    Value statements = Value::list();
    for (const Step& step : job.steps) {
      statements.push(Value::map().set("module", step.module).set("name", step.name).set("lazy", step.code == nullptr));
    }
    steps += job.steps.size();
    listed.push(std::move(statements));
  }
  Strings slow = recipe::slow_modules();
  for (const std::string& framework : context.recipes.framework_names()) {
    slow.push_back(context.recipes.framework(framework)->module);
  }
  const std::chrono::seconds limit = limit_of_one(context);
  Value question = Value::map().set("jobs", std::move(listed)).set("slow", slow);
  question.set("seconds", static_cast<std::uint64_t>(limit.count()));
  question.set("processes", std::uint64_t{std::min(os::core_count(), most_processes)});
  if (on_windows()) question.set("script", python_script("imports.py"));

  os::write_file(scratch.path() / "question.json", to_json(question));
  Context patient = context;
  patient.root = scratch.path();
  // The script enforces the limit of each import, and may try each one again.
  patient.time_limit = limit * static_cast<int>(3 * steps + slow.size());
  Answer answer = ask_python(patient, {}, "imports.py");
  if (answer.value.present()) answer.value = parse_json(os::read_file(scratch.path() / "answer.json"), "the imports");
  return answer;
}

std::string last_line_of(const std::string& text) {
  return std::string(trim(join(last_lines(text, 1), "")));
}

/// Python says only that `google` is missing, while the statement shows which of the packages below it is meant.
void name_missing_member(const python::CodeImport& code, logs::Blame& blame) {
  if (blame.missing_module.empty() || !blame.missing_requirement.empty()) return;
  const std::string wanted = code.module + (code.names.empty() ? "" : "." + code.names.front());
  blame.missing_requirement = recipe::package_of_module(wanted);
  if (!blame.missing_requirement.empty()) blame.missing_module = code.module;
}

/// Sorts the results of the jobs into packages that import, packages that cannot be tried here, and failures.
class Results {
 public:
  Results(const Context& context, std::vector<ImportFailure>& failures) : context_(context), failures_(failures) {}

  /// `result` has the key `failures`, which lists the steps that failed, and `printed`.
  /// Returns whether the result may be remembered.
  bool add(const Job& job, const Value& result) {
    if (job.is_pair) {
      add_pair(job, result);
      return result["failures"].items().empty();
    }
    const std::size_t before = findings_.size();
    for (const Value& failed : result["failures"].items()) judge(job, failed);
    if (result["failures"].items().empty()) {
      const logs::Blame blame = logs::blame_output(result["printed"].text_or(""), job.package, installed());
      if (blame.has_remedy()) record(job, job.steps.front(), blame, "prints: " + blame.error, "");
    }
    if (findings_.size() > before) {
      failed_.push_back(job.title());
    } else if (!skipped_.contains(job.title())) {
      imported_.push_back(job.title());
    }
    return findings_.size() == before;
  }

  Check conclusion() {
    Strings parts;
    if (!imported_.empty()) {
      parts.push_back(some_of(imported_) + (imported_.size() == 1 ? " imports" : " import"));
    }
    if (has_pairs_ && all_pairs_import_) parts.emplace_back("the frameworks import together in any order");
    for (const auto& [package, reason] : skipped_) parts.push_back(fmt::format("{} was skipped: {}", package, reason));
    Check check = conclude(name, std::move(findings_), join(parts, "; "));
    if (check.status == Status::passed && !skipped_.empty()) check.status = Status::skipped;
    check.facts = Value::map().set("imported", imported_).set("skipped", skipped_).set("failed", failed_);
    return check;
  }

 private:
  [[nodiscard]] const logs::Installed& installed() const { return *context_.installed; }

  /// A failure of the first import, which had the process to itself, is the affair of the `framework` check.
  void add_pair(const Job& job, const Value& result) {
    const auto failures = result["failures"].items();
    has_pairs_ = true;
    all_pairs_import_ = all_pairs_import_ && failures.empty();
    if (failures.empty() || failures.front().required("step").number() == 0) return;
    const std::string& first = job.steps.front().module;
    const std::string& second = job.steps.back().module;
    const std::string other = installed().owner_of_module(first);
    const std::string traceback = failures.front()["traceback"].text_or("");
    const std::string ending = traceback.empty() ? ending_of(failures.front()) : "raises " + blame_of(traceback).error;
    findings_.push_back({Status::warning, Cause::python_package_conflict,
                         fmt::format("{}: 'import {}' after {} {}", installed().title_of(job.package), second,
                                     installed().title_of(other), ending.substr(0, longest_error)),
                         fmt::format("Import {} before {}, or take another release of one of them.", second, first)});
    failed_.push_back(job.title());
    failures_.push_back({{.error = ending, .broken = other, .culprits = {{job.package}}}, other, second});
    failures_.back().after = first;
  }

  /// Says why a failure tells nothing about the package, or returns an empty string if it does.
  [[nodiscard]] std::string excuse_for(logs::Wants wants) const {
    if (wants == logs::Wants::display) return "it wants a display";
    if (wants == logs::Wants::network) return "it wants the network, which this check does not use";
    const bool lacks_gpu = !reason_for_no_gpu(context_.host).empty() || context_.selection.is_empty();
    return wants == logs::Wants::gpu && lacks_gpu ? "it wants a GPU" : "";
  }

  [[nodiscard]] logs::Blame blame_of(const std::string& traceback, const Strings& used = {}) const {
    logs::Blame blame = logs::blame_traceback(traceback, installed(), used);
    if (blame.error.empty()) blame.error = last_line_of(traceback);
    return blame;
  }

  void judge(const Job& job, const Value& failed) {
    const Step& step = job.steps.at(failed.required("step").number());
    const std::string traceback = failed["traceback"].text_or("");
    if (traceback.empty()) return judge_ending(job, step, failed);
    const Strings used = failed["uses"].texts();
    logs::Blame blame = blame_of(traceback, used);
    if (reports_missing(with_dll_reason(context_, failed["dll"], {}).detail, nvidia::driver_library())) {
      blame.wants = logs::Wants::gpu;
    }
    if (const std::string excuse = excuse_for(blame.wants); !excuse.empty()) {
      skipped_[job.title()] = excuse;
      return;
    }
    const std::size_t before = findings_.size();
    record(job, step, blame, "raises " + blame.error, traceback, used);
    if (findings_.size() > before) findings_.back() = with_dll_reason(context_, failed["dll"], findings_.back());
  }

  /// Handles a process that crashed, exited or was ended at the time limit.
  void judge_ending(const Job& job, const Step& step, const Value& failed) {
    const std::string printed = failed["printed"].text_or("");
    const logs::Wants wants = blame_of("RuntimeError: " + last_line_of(printed)).wants;
    if (const std::string excuse = excuse_for(wants); !excuse.empty()) {
      skipped_[job.title()] = excuse;
      return;
    }
    const std::string ending = ending_of(failed);
    record(job, step, {.error = ending, .broken = job.package}, ending, printed);
  }

  [[nodiscard]] std::string ending_of(const Value& failed) const {
    const std::string words = last_line_of(failed["printed"].text_or(""));
    const os::Outcome outcome{static_cast<int>(failed.required("status").number()),
                              static_cast<int>(failed.required("signal").number())};
    const auto seconds = static_cast<std::size_t>(limit_of_one(context_).count());
    std::string ending =
        failed.required("late").flag() ? "did not finish within " + counted(seconds, "second") : outcome.ending();
    if (!words.empty()) ending += ": " + words;
    return ending;
  }

  void record(const Job& job, const Step& step, logs::Blame blame, const std::string& what, const std::string& log,
              const Strings& used = {}) {
    // The statements after a failed one often fail in the same way.
    if (!seen_.insert(job.title() + "\n" + blame.error).second) return;
    // Without any frame, it is the package that fails to provide its own module.
    if (step.code == nullptr && blame.broken.empty()) {
      blame.broken = job.package;
      std::erase_if(blame.culprits, [&](const logs::Culprit& culprit) { return culprit.package == job.package; });
    }
    if (step.code != nullptr && blame.broken.empty()) name_missing_member(*step.code, blame);
    const std::string subject = step.code != nullptr ? step.code->where.str() : installed().title_of(job.package);
    Finding finding{Status::warning, Cause::unknown,
                    fmt::format("{}: '{}' {}", subject, step.statement(),
                                replace_all(what, (context_.root / "").string(), "").substr(0, longest_error)),
                    fmt::format("Run python -c {} for the whole error.", quoted_for_user(step.statement()))};
    if (blame.has_remedy()) {
      const logs::Advice advice = logs::advise(blame, installed());
      finding.cause = advice.cause;
      finding.fix = advice.meaning + " " + advice.fix;
    }
    findings_.push_back(explained(context_, log, std::move(finding), used));

    ImportFailure failure{std::move(blame), job.package, step.module};
    if (step.code != nullptr) {
      failure.code = *step.code;
      failure.code->names = step.name.empty() ? Strings() : Strings{step.name};
    }
    failures_.push_back(std::move(failure));
  }

  const Context& context_;
  std::vector<ImportFailure>& failures_;
  std::vector<Finding> findings_;
  std::set<std::string> seen_;
  Strings imported_;
  Strings failed_;
  TextMap skipped_;
  bool has_pairs_ = false;
  bool all_pairs_import_ = true;
};

/// Runs the jobs, and returns their results by their numbers. If that is not possible, it returns the whole check.
std::variant<Value, Check> results_of(const Context& context, const std::vector<Job>& jobs) {
  if (jobs.empty()) return Value();
  std::optional<os::ScopedDirectory> scratch;
  try {
    scratch.emplace(fs::temp_directory_path() / ("gpuenv-" + os::random_suffix()));
  } catch (const Error& error) {
    return Check{name, Status::skipped, fmt::format("it needs a temporary directory, and {}", error.what())};
  }
  Answer answer = run_jobs(context, jobs, *scratch);
  if (answer.value.present()) return std::move(answer.value);
  const Finding likely{Status::warning, Cause::unknown, "no import was tried, since Python " + answer.problem,
                       "Fix what the other checks report first."};
  return conclude(name, {explained(context, answer.log, likely)}, "");
}

Check try_jobs(const Context& context, const std::vector<Job>& jobs, std::vector<ImportFailure>& failures) {
  if (contains(context.skip, name)) return {name, Status::skipped, skipped_as_asked};
  Memory& memory = *context.memory;
  std::vector<Job> to_run;
  std::ranges::copy_if(jobs, std::back_inserter(to_run), [&](const Job& job) { return !memory.has(job.id()); });
  for (const Job& job : to_run) memory.forget(job.id());
  const std::variant<Value, Check> ran = results_of(context, to_run);
  if (const Check* check = std::get_if<Check>(&ran)) return *check;

  Results results(context, failures);
  Strings remembered;
  std::size_t number = 0;
  for (const Job& job : jobs) {
    if (memory.has(job.id())) {
      results.add(job, memory.recall(job.id()));
      if (!contains(remembered, job.title())) remembered.push_back(job.title());
      continue;
    }
    const Value& result = std::get<Value>(ran).required(std::to_string(number++));
    if (!results.add(job, result) || !result["used"].present()) continue;
    const std::shared_ptr<Usage> usage = memory.watch();
    usage->add_answer(result);
    memory.keep(job.id(), Value::map().set("failures", result["failures"]), *usage);
  }
  Check check = results.conclusion();
  check.is_settled = true;
  check.is_remembered = !remembered.empty();
  if (!to_run.empty()) check.remembered_for = std::move(remembered);
  return check;
}

}  // namespace

void check_imports(const Context& context, const ImportsToTry& wanted, Report& report) {
  if (!context.installed->is_known()) return;
  std::vector<Job> jobs = plan_jobs(*context.installed, wanted);
  if (!contains(context.skip, "framework")) plan_pairs(*context.installed, wanted.tried, report, jobs);
  if (!jobs.empty()) report.checks.push_back(try_jobs(context, jobs, report.import_failures));
}

}  // namespace gpuenv::verify
