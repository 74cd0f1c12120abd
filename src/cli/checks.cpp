#include "checks.hpp"

#include <fmt/core.h>

namespace gpuenv::cli {
namespace {

/// Sums up a report in which no check failed.
std::string summary_of(const verify::Report& report) {
  bool needs_gpu = false;
  Strings skipped;
  Strings warned_of;
  for (const verify::Check& check : report.checks) {
    if (!check.needs_gpu || !check.applies) continue;
    needs_gpu = true;
    if (check.status == verify::Status::skipped && !contains(skipped, check.name)) skipped.push_back(check.name);
    if (check.status == verify::Status::warning) warned_of.push_back(check.name);
  }
  const std::string unverified = !skipped.empty()
                                     ? "it is not verified on a GPU (skipped: " + join(skipped, ", ") + ")."
                                 : warned_of == Strings{"nccl"} ? "it is verified on the GPU except for NCCL."
                                                                : "it is not verified on every GPU.";
  if (const std::size_t count = report.findings().size(); count > 0) {
    const std::string warned = fmt::format("The environment has {}", counted(count, "warning"));
    if (!needs_gpu) return warned + ".";
    return warned + (report.gpu_verified() ? ", but it computes on the GPU." : ", and " + unverified);
  }
  if (!needs_gpu) return "Nothing failed.";
  return report.gpu_verified() ? "Verified, on the GPU too." : "Nothing failed, but " + unverified;
}

std::string remark_on_memory(const verify::Check& check) {
  if (!check.is_remembered) return "";
  return check.remembered_for.empty() ? " (remembered)"
                                      : "; the result for " + some_of(check.remembered_for) + " is remembered";
}

}  // namespace

std::string describe_remembered(const verify::Report& report) {
  Strings names;
  for (const verify::Check& check : report.checks) {
    const std::string name = check.remembered_for.empty() ? check.name : "some " + check.name;
    if (check.is_remembered && check.applies && !contains(names, name)) names.push_back(name);
  }
  return names.empty()
             ? ""
             : fmt::format("Remembered from earlier checks: {}; 'gpuenv verify' runs them afresh", join(names, ", "));
}

void add_report(Value& json, const verify::Report& report) {
  Value checks = Value::list();
  for (const verify::Check& check : report.checks) {
    Value entry = Value::map().set("name", check.name).set("status", to_string(check.status));
    const Value cause = check.findings.empty() ? Value() : Value(check.findings.front().cause.str());
    checks.push(entry.set("detail", check.detail)
                    .set("cause", cause)
                    .set("facts", check.facts)
                    .set("remembered", check.is_remembered));
  }
  Value findings = Value::list();
  for (const verify::Finding& finding : report.findings()) {
    Value entry = Value::map().set("cause", finding.cause.str()).set("status", to_string(finding.status));
    findings.push(entry.set("detail", finding.detail).set("fix", finding.fix));
  }
  json.set("ok", report.ok()).set("gpu_verified", report.gpu_verified());
  json.set("checks", std::move(checks)).set("findings", std::move(findings));
}

void print_checks(const verify::Report& report) {
  std::vector<Strings> rows;
  for (const verify::Check& check : report.checks) {
    if (!check.applies) continue;
    const std::size_t count = check.findings.size();
    const std::string more = count > 1 ? fmt::format(" (and {} more, below)", count - 1) : "";
    const std::string detail = count > 0 ? check.findings.front().detail + more : check.detail;
    rows.push_back({to_string(check.status), check.name, detail + remark_on_memory(check)});
  }
  print_table(rows, "  ");
  const std::vector<verify::Finding> findings = report.findings();
  for (std::size_t i = 0; i < findings.size(); ++i) {
    print(fmt::format("{}{}. {}{}: {}\n   fix: {}\n", i == 0 ? "\n" : "", i + 1, findings[i].cause.str(),
                      findings[i].status == verify::Status::warning ? " (a warning)" : "", findings[i].detail,
                      findings[i].fix));
  }
}

void print_report(const verify::Report& report) {
  print_checks(report);
  if (!describe_remembered(report).empty()) {
    print("Nothing that a remembered result depends on has changed. 'gpuenv verify' runs every check afresh.\n");
  }
  if (report.ok()) print(summary_of(report) + "\n");
}

void print_offer_to_fix(const verify::Report& report) {
  if (!report.import_failures.empty()) print("'gpuenv create --fix' tries to mend the imports that fail.\n");
  for (const verify::MissingCode& missing : report.missing_code) {
    print("'gpuenv create --fix' looks for a release of " + missing.package + " that has code for the GPU.\n");
  }
}

int fail_verification(const Invocation& invocation, Value json, const std::string& message) {
  const Error error(Failure::verification, message);
  if (invocation.json()) print_json(json.set("error", error_json(error)));
  invocation.console.error(error);
  return static_cast<int>(error.failure());
}

int finish_audit(const Invocation& invocation, Value json, const verify::Report& report, const std::string& if_none) {
  add_report(json, report);
  if (!invocation.json()) print_checks(report);
  if (!invocation.json() && report.checks.empty()) print(if_none + "\n");
  if (!report.ok()) return fail_verification(invocation, std::move(json), "a recipe differs from its packages");
  if (invocation.json()) print_json(json);
  return 0;
}

}  // namespace gpuenv::cli
