#include <algorithm>

#include "shared.hpp"

namespace gpuenv::cli {

Value version_or_null(const std::optional<Dotted>& version) {
  return version ? Value(version->str()) : Value();
}

void add_packages(Value& list, const std::vector<lock::Package>& packages, const std::string& target) {
  for (const lock::Package& package : packages) {
    Value entry = Value::map()
                      .set("name", package.name)
                      .set("version", package.version)
                      .set("kind", to_string(package.kind))
                      .set("source", package.source);
    list.push(entry.set("file", package.file)
                  .set("sha256", package.sha256.hex())
                  .set("size", package.size)
                  .set("target", target));
  }
}

std::string describe_stack(const lock::Target& target) {
  Strings parts;
  for (const lock::Part& part : target.stack) parts.push_back(part.name + " " + part.version);
  if (const lock::Package* python = lock::find_package(target.packages, true, "python")) {
    const auto frameworks = std::count_if(target.stack.begin(), target.stack.end(),
                                          [](const lock::Part& part) { return part.is_framework(); });
    parts.insert(parts.begin() + frameworks, "python " + python->version);
  }
  return join(parts, ", ");
}

void add_report(Value& json, const verify::Report& report) {
  Value checks = Value::list();
  for (const verify::Check& check : report.checks) {
    checks.push(
        Value::map().set("name", check.name).set("status", to_string(check.status)).set("detail", check.detail));
  }
  json.set("ok", report.ok()).set("gpu_verified", report.gpu_verified()).set("checks", std::move(checks));
}

void print_report(const verify::Report& report) {
  std::vector<Strings> rows;
  Strings skipped;
  for (const verify::Check& check : report.checks) {
    rows.push_back({to_string(check.status), check.name, check.detail});
    if (check.needs_gpu && check.status == verify::Status::skipped && !contains(skipped, check.name)) {
      skipped.push_back(check.name);
    }
  }
  print_table(rows, "  ");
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
