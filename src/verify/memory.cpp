#include "memory.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "check_record.hpp"
#include "circumstances.hpp"
#include "gpuenv/prefix/watch_list.hpp"

namespace gpuenv::verify {
namespace {

bool holds_outside(const Value& entry) {
  return entry["result"].present() && entry["outside"].text() == state_outside(entry["used"]);
}

}  // namespace

std::optional<Report> recall_report(const VerifyInput& input, const std::string& question) {
  const fs::path& prefix = input.generation.prefix;
  const Value record = read_check_record(prefix, prefix, circumstances_of(input));
  const Value& whole = record["report"];
  if (!whole.present() || whole["question"].text_or("") != question ||
      !std::ranges::all_of(record["results"].members(), holds_outside) ||
      prefix::watched_state(prefix) != parse_unsigned(whole["watched"].text())) {
    return std::nullopt;
  }
  Report report;
  std::ranges::transform(whole["checks"].items(), std::back_inserter(report.checks), from_record);
  return report;
}

Memory::Memory(const VerifyInput& input, const prefix::FileManifest& file_manifest, const prefix::Survey& survey,
               bool may_recall)
    : prefix_(input.generation.prefix), circumstances_(circumstances_of(input)) {
  const fs::path& earlier = has_check_record(prefix_) ? prefix_ : input.predecessor;
  const Value record = may_recall && !earlier.empty() ? read_check_record(earlier, prefix_, circumstances_) : Value();

  const auto stamped = [&](const std::string& file, const std::string& digest) {
    const auto stamp = survey.stamps.find(file);
    return fmt::format("{} {} {}", file, digest, stamp != survey.stamps.end() ? stamp->second : 0);
  };
  const auto identity = [&](const lock::Package& package) {
    const auto built = input.built_wheels.find(package.file);
    return stamped(package.file, built != input.built_wheels.end() ? built->second : package.sha256.hex());
  };
  std::vector<const lock::Package*> new_packages;
  TextMap before = record["packages"].text_map();
  for (const lock::Package& package : input.target.packages) {
    if (auto known = before.extract(identity(package))) {
      packages_.insert(std::move(known));
    } else {
      new_packages.push_back(&package);
    }
  }

  std::set<std::string> changed;
  const std::string own = stamped(prefix::own_files, "");
  packages_[own] = keyword::always;
  if (before.erase(own) == 0) changed.insert(keyword::always);
  if (!before.empty()) changed.insert(keyword::removed);
  if (!new_packages.empty()) changed.insert(keyword::added);
  for (const auto& [removed, keywords] : before) {
    for (std::string& word : words(keywords)) changed.insert(std::move(word));
  }
  const auto offered = keywords_of(new_packages, prefix_, input.target, file_manifest);
  for (const lock::Package* package : new_packages) {
    const Strings& keywords = offered.at(package->file);
    changed.insert(keywords.begin(), keywords.end());
    packages_[identity(*package)] = join(keywords, " ");
  }
  read(record, changed);
}

void Memory::read(const Value& record, const std::set<std::string>& changed) {
  for (const Value& entry : record["results"].members()) {
    const auto is_changed = [&](const std::string& word) { return changed.contains(word); };
    const bool holds =
        holds_outside(entry) && std::ranges::none_of(words(entry["used"]["keywords"].text()), is_changed);
    holds ? void(results_.emplace(entry.key(), entry)) : outdated_.push_back(entry.key());
  }
}

bool Memory::has_all(std::string_view kind) const {
  return std::ranges::none_of(outdated_, [&](const std::string& id) { return id.starts_with(kind); });
}

Value Memory::recall(const std::string& id) {
  const auto found = results_.find(id);
  return found != results_.end() ? (kept_[id] = found->second)["result"] : Value();
}

std::optional<Check> Memory::recall_check(const std::string& id) {
  return has(id) ? std::optional(from_record(recall(id))) : std::nullopt;
}

std::shared_ptr<Usage> Memory::watch() const {
  return std::make_shared<Usage>(prefix_);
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
  keep(id, lasts ? to_record(check) : Value(), usage);
}

bool Memory::is_complete() const {
  return !prefix_.empty() &&
         std::ranges::all_of(kept_, [](const auto& entry) { return entry.second["result"].present(); });
}

Value Memory::record() const {
  Value results = Value::map();
  for (const auto& [id, entry] : kept_) results.set(id, entry);
  return Value::map().set("packages", packages_).set("results", std::move(results));
}

void Memory::save() const {
  if (!prefix_.empty()) write_check_record(prefix_, circumstances_, record());
}

void Memory::save_with(const Report& report, const std::string& question, std::uint64_t watched) const {
  Value checks = Value::list();
  for (const Check& check : report.checks) checks.push(to_record(check));
  Value whole = Value::map().set("question", question).set("watched", std::to_string(watched));
  write_check_record(prefix_, circumstances_, record().set("report", whole.set("checks", std::move(checks))));
}

}  // namespace gpuenv::verify
