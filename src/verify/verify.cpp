#include "gpuenv/verify/verify.hpp"

#include <algorithm>
#include <array>

#include "checks.hpp"

namespace gpuenv::verify {

std::string to_string(Status status) {
  constexpr std::array<const char*, 4> names{"passed", "warning", "failed", "skipped"};
  return names.at(static_cast<std::size_t>(status));
}

bool Report::ok() const {
  return std::none_of(checks.begin(), checks.end(), [](const Check& check) { return check.status == Status::failed; });
}

bool Report::gpu_verified() const {
  return ok() && std::any_of(checks.begin(), checks.end(), [](const Check& check) { return check.needs_gpu; }) &&
         std::all_of(checks.begin(), checks.end(),
                     [](const Check& check) { return !check.needs_gpu || check.status == Status::passed; });
}

std::string reason_for_no_gpu(const Subject& subject) {
  if (subject.target.host.cpu_only) return "the target has 'gpus: none'";
  if (!subject.host.problem.empty()) return "the driver does not work: " + subject.host.problem;
  if (subject.host.facts.gpus.empty()) return "no GPU on this host";
  return subject.target.stack.empty() ? "the environment has no GPU stack" : "";
}

Answer ask_child(const Subject& subject, Strings arguments) {
  os::Outcome outcome;
  try {
    outcome = os::run({std::move(arguments), subject.environment, subject.generation.prefix, subject.time_limit});
  } catch (const Error& error) {
    if (error.failure() == Failure::interrupted) throw;
    return {{}, std::string("did not start: ") + error.what()};
  }
  const std::string_view after_marker = cut(outcome.output, answer_marker).second;
  if (outcome.ok() && !after_marker.empty()) {
    return {parse_json(cut(after_marker, answer_marker).first, "a check's answer")};
  }
  const Strings words = last_lines(outcome.errors, 1);
  const std::string ending =
      outcome.timed_out
          ? "did not finish within " + counted(static_cast<std::size_t>(subject.time_limit.count()), "second")
          : outcome.ending();
  return {{}, ending + (words.empty() ? "" : ": " + words.front()), outcome.timed_out};
}

Answer ask_probe(const Subject& subject, const Strings& arguments) {
  Strings command = subject.probe;
  command.insert(command.end(), arguments.begin(), arguments.end());
  return ask_child(subject, std::move(command));
}

std::string run_probe(const Strings& arguments) {
  const Value answer =
      arguments.at(0) == "kernel" ? probe_kernel() : probe_libraries({arguments.begin() + 1, arguments.end()});
  return std::string(answer_marker) + to_json(answer) + std::string(answer_marker);
}

Report verify(const Subject& subject) {
  const prefix::Inventory inventory = prefix::read_inventory(subject.generation.prefix);
  Report report{{check_files(subject.generation.prefix, subject.target, inventory), check_libraries(subject, inventory),
                 check_driver(subject), check_kernel(subject)}};
  for (const lock::Part& part : subject.target.stack) {
    if (!part.is_framework()) continue;
    for (Check& check : check_framework(subject, part)) report.checks.push_back(std::move(check));
  }
  const auto& stack = subject.target.stack;
  const bool has_framework =
      std::any_of(stack.begin(), stack.end(), [](const lock::Part& part) { return part.is_framework(); });
  if (const auto python = prefix::PythonLayout::of(subject.target.packages); python && !has_framework) {
    report.checks.push_back(check_python(subject, *python));
  }
  return report;
}

}  // namespace gpuenv::verify
