#include "memory.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "circumstances.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/prefix/layout.hpp"

namespace gpuenv::verify {
namespace {

fs::path checks_file(const fs::path& prefix) {
  return prefix::records_directory(prefix) / "checks.json";
}

/// Returns the record of `earlier` as if it were that of `prefix`, or null unless it was made in these circumstances.
/// Those include gpuenv's own program, so the record needs no format version.
Value read_record(const fs::path& earlier, const fs::path& prefix, const std::string& circumstances) {
  try {
    const std::string text = os::try_read_file(checks_file(earlier)).value_or("{}");
    Value record = parse_json(replace_all(text, earlier.filename().string(), prefix.filename().string()), "");
    return record["circumstances"].text_or("") == circumstances ? std::move(record) : Value();
  } catch (const Error&) {
    return {};
  }
}

Value as_value(const Check& check) {
  Value value = Value::map().set("name", check.name).set("passed", check.status == Status::passed);
  value.set("detail", check.detail).set("needs_gpu", check.needs_gpu).set("applies", check.applies);
  return value.set("facts", check.facts);
}

Check as_check(const Value& value) {
  Check check{.name = value.required("name").text(),
              .status = value.required("passed").flag() ? Status::passed : Status::skipped,
              .detail = value["detail"].text_or(""),
              .needs_gpu = value.required("needs_gpu").flag(),
              .facts = value["facts"],
              .applies = value.required("applies").flag()};
  check.is_remembered = check.status == Status::passed;
  return check;
}

}  // namespace

Memory::Memory(const VerifyInput& input, const prefix::FileManifest& file_manifest, const prefix::Survey& survey,
               bool may_recall)
    : prefix_(input.generation.prefix),
      site_packages_(prefix::PythonLayout::of(input.target.packages).value_or(prefix::PythonLayout()).site_packages),
      circumstances_(circumstances_of(input)) {
  const bool has_own = fs::exists(checks_file(prefix_));
  const fs::path& earlier = has_own ? prefix_ : input.predecessor;
  const Value record = may_recall && !earlier.empty() ? read_record(earlier, prefix_, circumstances_) : Value();

  const auto identity = [&](const std::string& file, const std::string& digest) {
    const auto stamp = survey.stamps.find(file);
    return fmt::format("{} {} {}", file, digest, stamp != survey.stamps.end() ? stamp->second : 0);
  };
  std::map<const lock::Package*, std::string> identities;
  std::vector<const lock::Package*> new_packages;
  TextMap before = record["packages"].text_map();
  for (const lock::Package& package : input.target.packages) {
    const auto built = input.built_wheels.find(package.file);
    std::string text = identity(package.file, built != input.built_wheels.end() ? built->second : package.sha256.hex());
    if (auto known = before.extract(text)) {
      packages_.insert(std::move(known));
    } else {
      new_packages.push_back(&package);
      identities[&package] = std::move(text);
    }
  }

  std::set<std::string> changed;
  const std::string own = identity(prefix::own_files, "");
  packages_[own] = keyword::always;
  if (before.erase(own) == 0) changed.insert(keyword::always);
  for (const auto& [removed, keywords] : before) {
    for (std::string& word : words(keywords)) changed.insert(std::move(word));
  }
  const auto offered = keywords_of(new_packages, prefix_, input.target, file_manifest);
  for (const lock::Package* package : new_packages) {
    const Strings& keywords = offered.at(package->file);
    changed.insert(keywords.begin(), keywords.end());
    packages_[identities.at(package)] = join(keywords, " ");
  }
  read(record, changed);
  if (has_own && changed.empty() && outdated_.empty()) whole_ = record["whole"];
}

void Memory::read(const Value& record, const std::set<std::string>& changed) {
  for (const Value& entry : record["results"].members()) {
    const auto is_changed = [&](const std::string& word) { return changed.contains(word); };
    const bool holds = entry["result"].present() &&
                       (changed.empty() || std::ranges::none_of(words(entry["used"]["keywords"].text()), is_changed)) &&
                       entry["outside"].text() == state_outside(entry["used"]);
    holds ? void(results_.emplace(entry.key(), entry)) : outdated_.push_back(entry.key());
  }
}

std::optional<std::vector<Check>> Memory::recall_all(const std::string& question) const {
  if (!whole_.present() || whole_["question"].text_or("") != question) return std::nullopt;
  std::vector<Check> checks;
  for (const Value& check : whole_["checks"].items()) checks.push_back(as_check(check));
  return checks;
}

bool Memory::has_all(std::string_view kind) const {
  return std::ranges::none_of(outdated_, [&](const std::string& id) { return id.starts_with(kind); });
}

Value Memory::recall(const std::string& id) {
  const auto found = results_.find(id);
  return found != results_.end() ? (kept_[id] = found->second)["result"] : Value();
}

std::optional<Check> Memory::recall_check(const std::string& id) {
  return has(id) ? std::optional(as_check(recall(id))) : std::nullopt;
}

std::shared_ptr<Usage> Memory::watch() const {
  return std::make_shared<Usage>(prefix_, site_packages_);
}

void Memory::forget(const std::string& id) {
  results_.erase(id);
  kept_[id] = Value::map();
}

void Memory::keep(const std::string& id, Value result, const Usage& usage) {
  Value& entry = kept_[id] = Value::map();
  if (const Value used = usage.describe(); !prefix_.empty() && result.present() && used.present()) {
    entry.set("result", std::move(result)).set("used", used).set("outside", state_outside(used));
  }
}

void Memory::keep_check(const std::string& id, const Check& check, const Usage& usage) {
  const bool is_settled = check.is_settled || !check.applies || check.detail == skipped_as_asked;
  const bool lasts = check.status == Status::passed || (check.status == Status::skipped && is_settled);
  keep(id, lasts ? as_value(check) : Value(), usage);
}

void Memory::save(const std::string& question, const Report& report) const {
  if (prefix_.empty()) return;
  Value results = Value::map();
  for (const auto& [id, entry] : kept_) results.set(id, entry);
  Value record = Value::map().set("circumstances", circumstances_).set("packages", packages_);
  record.set("results", std::move(results));
  const auto others = std::span(report.checks).subspan(1);
  if (std::ranges::all_of(others, [](const Check& check) { return check.findings.empty(); })) {
    Value checks = Value::list();
    for (const Check& check : others) checks.push(as_value(check));
    record.set("whole", Value::map().set("question", question).set("checks", std::move(checks)));
  }
  try {
    os::replace_file(checks_file(prefix_), to_json(record), os::Durability::cache);
  } catch (const std::exception&) {
    os::check_interrupt();
  }
}

}  // namespace gpuenv::verify
