#include <fmt/core.h>

#include <algorithm>

#include "shared.hpp"

namespace gpuenv::cli {

Value version_or_null(const std::optional<NumericVersion>& version) {
  return version ? Value(version->str()) : Value();
}

void add_packages(Value& list, const std::vector<lock::Package>& packages, const std::string& target) {
  for (const lock::Package& package : packages) {
    Value entry = Value::map()
                      .set("name", package.name)
                      .set("version", package.version)
                      .set("kind", to_string(package.kind()))
                      .set("source", package.source());
    list.push(entry.set("file", package.file)
                  .set("sha256", package.sha256.hex())
                  .set("size", package.size)
                  .set("target", target));
  }
}

std::string describe_stack(const lock::Target& target) {
  Strings parts;
  for (const lock::Part& part : target.stack) parts.push_back(part.name + " " + part.version);
  if (const lock::Package* python = lock::find_package(target.packages, lock::Ecosystem::conda, "python")) {
    const auto frameworks = std::count_if(target.stack.begin(), target.stack.end(),
                                          [](const lock::Part& part) { return part.is_framework(); });
    parts.insert(parts.begin() + frameworks, "python " + python->version);
  }
  return join(parts, ", ");
}

Value report_changed(const Invocation& invocation, const prefix::Spared& spared, const std::string& command_to_force) {
  Value list = Value::list();
  for (const auto& [prefix, files] : spared.changed) {
    invocation.console.warn(
        fmt::format("{} stays, since it has files that were added or changed by hand: {}; '{}' removes it", prefix,
                    some_of(files), command_to_force));
    list.push(Value::map().set("prefix", prefix).set("files", files));
  }
  return list;
}

void add_report(Value& json, const verify::Report& report) {
  Value checks = Value::list();
  for (const verify::Check& check : report.checks) {
    Value entry = Value::map().set("name", check.name).set("status", to_string(check.status));
    const Value cause = check.findings.empty() ? Value() : Value(check.findings.front().cause);
    checks.push(entry.set("detail", check.detail).set("cause", cause).set("facts", check.facts));
  }
  Value findings = Value::list();
  for (const verify::Finding& finding : report.findings()) {
    Value entry = Value::map().set("cause", finding.cause).set("status", to_string(finding.status));
    findings.push(entry.set("detail", finding.detail).set("fix", finding.fix));
  }
  json.set("ok", report.ok()).set("gpu_verified", report.gpu_verified());
  json.set("checks", std::move(checks)).set("findings", std::move(findings));
}

void print_checks(const verify::Report& report) {
  std::vector<Strings> rows;
  for (const verify::Check& check : report.checks) {
    const std::size_t count = check.findings.size();
    const std::string more = count > 1 ? fmt::format(" (and {} more, below)", count - 1) : "";
    rows.push_back(
        {to_string(check.status), check.name, count > 0 ? check.findings.front().detail + more : check.detail});
  }
  print_table(rows, "  ");
  const std::vector<verify::Finding> findings = report.findings();
  for (std::size_t i = 0; i < findings.size(); ++i) {
    print(fmt::format("{}{}. {}{}: {}\n   fix: {}\n", i == 0 ? "\n" : "", i + 1, findings[i].cause,
                      findings[i].status == verify::Status::warning ? " (a warning)" : "", findings[i].detail,
                      findings[i].fix));
  }
}

void print_report(const verify::Report& report) {
  print_checks(report);
  Strings skipped;
  for (const verify::Check& check : report.checks) {
    if (check.needs_gpu && check.status == verify::Status::skipped && !contains(skipped, check.name)) {
      skipped.push_back(check.name);
    }
  }
  if (!report.ok()) return;
  if (report.gpu_verified()) {
    print("Verified, on the GPU too.\n");
  } else {
    print("Nothing failed, but it is not verified on " +
          (skipped.empty() ? "every GPU" : "a GPU (skipped: " + join(skipped, ", ") + ")") + ".\n");
  }
}

int fail_verification(const Invocation& invocation, Value json, const std::string& message) {
  const Error error(Failure::verification, message);
  if (invocation.json()) print_json(json.set("error", error_json(error)));
  invocation.console.error(error);
  return static_cast<int>(error.failure());
}

}  // namespace gpuenv::cli
