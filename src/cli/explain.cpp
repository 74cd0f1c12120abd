// Defines the command `explain`, which looks for known error messages in a log.
#include <fmt/core.h>

#include "gpuenv/logs/explain.hpp"
#include "options.hpp"

namespace gpuenv::cli {
namespace {

constexpr std::size_t longest_excerpt = 300;

/// Opens the log, or standard input for "-". A log that cannot be opened throws Failure::input.
os::File open_log(const std::string& name) {
  if (name.empty()) {
    throw Error(Failure::input, "name the log to read")
        .with_hint("for standard input: COMMAND 2>&1 | gpuenv explain -");
  }
  if (name == "-") return os::File::standard_input();
  try {
    if (fs::is_directory(name)) throw Error(Failure::input, name + " is a directory");
    return os::File::open(name);
  } catch (const Error& error) {
    throw error.as(Failure::input);
  }
}

/// Prints each finding with its line of the log. The cause "none" marks a message that looks alarming but is harmless.
void print_findings(const std::vector<logs::Finding>& findings) {
  for (const logs::Finding& finding : findings) {
    const std::string cut_off = finding.line.size() > longest_excerpt ? "..." : "";
    print(fmt::format("{}{}: {}\n  {}: {}{}\n  {}{}\n", &finding == &findings.front() ? "" : "\n",
                      finding.cause == "none" ? "harmless" : finding.cause, finding.meaning,
                      finding.line_number > 0 ? fmt::format("line {}", finding.line_number) : "near the end",
                      finding.line.substr(0, longest_excerpt), cut_off,
                      finding.cause == "none" ? "" : "fix: ", finding.fix));
  }
  if (findings.empty()) print("No known message is in this log. 'gpuenv doctor' examines the environment itself.\n");
}

int run_explain(const Invocation& invocation) {
  const recipe::RecipeIndex recipes = read_recipes(invocation.arguments);
  const nvidia::TargetHost host = machine_flags(invocation.arguments).applied_to({}, recipes);
  os::File log = open_log(invocation.arguments.value("FILE"));
  const logs::Explanation explanation = logs::explain_file(log, recipes, host);
  if (!explanation.left_out.empty()) invocation.console.warn("the log is very large, so " + explanation.left_out);
  if (!invocation.json()) {
    print_findings(explanation.findings);
    return 0;
  }
  Value findings = Value::list();
  for (const logs::Finding& finding : explanation.findings) {
    Value entry = Value::map().set("cause", finding.cause).set("line", finding.line);
    entry.set("line_number", finding.line_number > 0 ? Value(finding.line_number) : Value());
    findings.push(entry.set("meaning", finding.meaning).set("fix", finding.fix));
  }
  print_json(Value::map().set("findings", std::move(findings)).set("complete", explanation.left_out.empty()));
  return 0;
}

}  // namespace

Command explain_command() {
  return {
      "explain",
      "Name the cause and the fix of the errors in a log",
      with_machine_options({{"FILE", "", "The log to read, or - for standard input"}, recipes_option(), json_option()}),
      {"gpuenv explain slurm-1234.out", "python train.py 2>&1 | gpuenv explain - --gpu H100"},
      run_explain};
}

}  // namespace gpuenv::cli
