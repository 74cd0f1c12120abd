#include "context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gpuenv/base/embedded.hpp"
#include "gpuenv/logs/explain.hpp"
#include "gpuenv/nvidia/probe/probe.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/system.hpp"

namespace gpuenv::verify {

/// Returns the Python scripts of this module, which the build compiles into gpuenv.
EmbeddedFiles embedded_files();

namespace {

constexpr std::size_t longest_last_words = 400;

/// Removes the probe's progress lines from `errors`, and returns the last step as a text such as " in cudnnCreate on
/// GPU 1". The probe prints each step before it takes it, so that a crash or a hang can be located.
std::string take_steps(std::string& errors) {
  std::string call;
  std::string gpu;
  Strings rest;
  for (std::string& line : split(errors, '\n')) {
    if (!line.starts_with(nvidia::probe::step_marker)) {
      if (!line.empty()) rest.push_back(std::move(line));
      continue;
    }
    const std::string step = line.substr(nvidia::probe::step_marker.size());
    if (step.starts_with("GPU ")) gpu = step == "GPU all" ? "" : " on " + step;
    if (!step.starts_with("GPU ")) call = " in " + step;
  }
  errors = join(rest, "\n");
  return call + gpu;
}

/// Runs `command` with `question` as further arguments. A child that crashes, hangs or does not start gives an answer
/// with a `problem`.
Answer ask(const Context& context, Strings command, const Strings& question) {
  command.insert(command.end(), question.begin(), question.end());
  os::Command child{std::move(command), context.environment, context.root, context.time_limit};
  // Python on Windows would write to a pipe in the system's code page.
  if (on_windows()) child.environment["PYTHONIOENCODING"] = "utf-8";
  os::Outcome outcome;
  try {
    outcome = os::run(child);
  } catch (const Error& error) {
    if (error.failure() == Failure::interrupted) throw;
    return {.problem = std::string("did not start: ") + error.what()};
  }
  if (on_windows()) {
    for (std::string* text : {&outcome.output, &outcome.errors}) *text = replace_all(*text, "\r\n", "\n");
  }
  const std::string step = take_steps(outcome.errors);
  const auto [printed, after_marker] = cut(outcome.output, answer_marker);
  Answer answer{.timed_out = outcome.timed_out, .log = fmt::format("{}\n{}", printed, outcome.errors)};
  if (outcome.ok() && contains(after_marker, answer_marker)) {
    answer.value = parse_json(cut(after_marker, answer_marker).first, "a check's answer");
    if (context.usage) context.usage->add_answer(answer.value);
    return answer;
  }
  const Strings words = last_lines(answer.log, 1);
  const auto seconds = static_cast<std::size_t>(context.time_limit.count());
  answer.problem = outcome.timed_out ? "did not finish within " + counted(seconds, "second")
                   : outcome.ok()    ? "gave no answer"
                                     : outcome.ending();
  answer.problem += step + (words.empty() ? "" : ": " + words.front().substr(0, longest_last_words));
  return answer;
}

}  // namespace

Context Context::under(os::Environment other) const {
  Context copy = *this;
  copy.environment = std::move(other);
  return copy;
}

void Context::learn_from(const Context& probing) {
  no_gpu = probing.no_gpu;
  selection = probing.selection;
  environment = selection.applied_to(environment);
}

bool Context::holds(const fs::path& file) const {
  std::error_code ignored;
  return !root.empty() && os::is_within(fs::weakly_canonical(file, ignored), fs::weakly_canonical(root, ignored));
}

std::string Context::shown(const fs::path& file) const {
  std::error_code ignored;
  return holds(file) ? fs::relative(file, root, ignored).generic_string() : file.string();
}

Check recall_or_run(Context& context, const std::string& id, const std::function<Check()>& run) {
  if (std::optional<Check> remembered = context.memory->recall_check(id)) return std::move(*remembered);
  context.usage = context.memory->watch();
  Check check = run();
  context.memory->keep_check(id, check, *std::exchange(context.usage, nullptr));
  return check;
}

Check recall_or_compute(Context& context, const std::string& name, const std::function<Check()>& run) {
  const std::string id = std::string(gpu_check_kind) + name;
  if (!context.selection.is_empty() && context.selection.remark().empty()) return recall_or_run(context, id, run);
  context.memory->forget(id);
  return run();
}

std::string reason_for_no_gpu(const nvidia::HostFacts& host) {
  if (!host.problem.empty()) return "the driver does not work: " + host.problem;
  return host.gpus.empty() ? "no GPU on this host" : "";
}

Answer ask_probe(const Context& context, const Strings& question) {
  return ask(context, context.probe, question);
}

Answer ask_python(const Context& context, const Strings& question, std::string_view script) {
  return ask(context, {context.python.string(), "-c", python_script(script), std::string(answer_marker)}, question);
}

std::string python_script(std::string_view script) {
  const auto text_of = [](std::string_view name) {
    const EmbeddedFiles files = embedded_files();
    return std::string(
        std::ranges::find_if(files, [&](const EmbeddedFile& one) { return one.name.ends_with(name); })->text);
  };
  return (on_windows() ? text_of("gpuenv_dlls.py") : "") + text_of("gpuenv_usage.py") + text_of(script);
}

bool on_windows() {
  return !is_linux(os::platform());
}

std::string missing_library_message(std::string_view name) {
  return on_windows() ? fmt::format("it fails because {} was not found", name)
                      : fmt::format("{}: cannot open shared object file", name);
}

bool reports_missing(std::string_view error, std::string_view name) {
  if (!on_windows()) return error.starts_with(fmt::format("{}: cannot open", name));
  return lower(error).ends_with(fmt::format(" because {} was not found", lower(name)));
}

std::string quoted_for_user(std::string_view word) {
  return on_windows() ? fmt::format("\"{}\"", word) : shell_quote(word);
}

Finding explained(const Context& context, std::string_view log, Finding fallback, const Strings& used_modules) {
  const std::vector<logs::Finding> known =
      logs::explain(log, context.recipes, context.judged, *context.installed, used_modules);
  if (known.empty() || known.front().cause == to_string(Cause::none)) return fallback;
  fallback.cause = FindingCause::from_recipe(known.front().cause);
  fallback.fix = known.front().meaning + " " + known.front().fix;
  return fallback;
}

}  // namespace gpuenv::verify
