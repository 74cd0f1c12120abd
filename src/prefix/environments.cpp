#include "gpuenv/prefix/environments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "gpuenv/store/collection.hpp"
#include "leases.hpp"

namespace gpuenv::prefix {
namespace {

constexpr std::uint64_t format_version = 1;

fs::path record_file(const fs::path& prefix) {
  return records_folder(prefix) / "generation.json";
}

/// The number in "2-k3x9qa"; nothing for what is not a generation's folder.
std::optional<std::uint64_t> number_of(const fs::path& prefix) {
  return parse_unsigned(cut(prefix.filename().native(), "-").first);
}

/// Nothing for one that is unfinished, or that has just been removed.
std::optional<Generation> read_generation(const fs::path& prefix) {
  std::optional<std::string> text = os::try_read_file(record_file(prefix));
  if (!text && !is_complete(prefix)) return std::nullopt;
  const Value record = parse_json(text ? *text : os::read_file(record_file(prefix)), record_file(prefix).string());
  record.require_format(format_version);
  return Generation{.name = prefix.parent_path().filename().string(),
                    .prefix = prefix,
                    .number = number_of(prefix).value_or(0),
                    .owner = record.required("owner").text(),
                    .target = record.required("target").text(),
                    .recipe_env = record["recipe_env"].text_map(),
                    .env = record["env"].text_map()};
}

/// All that decides what is installed: not the names, nor the host that was assumed.
std::string content_of(lock::Target target) {
  target.name.clear();
  target.host = {};
  return lock::format_lock({.targets = {std::move(target)}});
}

void sweep_environment(const fs::path& environment) {
  for (const fs::path& prefix : os::list_folder(environment)) {
    // In this order, since a builder writes the record before it gives up its lease.
    if (number_of(prefix) && !is_leased(prefix) && !is_complete(prefix)) os::remove_tree(prefix);
    if (number_of(prefix)) os::sweep_staged(records_folder(prefix));
  }
  os::sweep_staged(environment);
  remove_if_empty(environment);
}

}  // namespace

lock::Target Generation::read_target() const {
  return lock::read_lock(records_folder(prefix) / "gpuenv.lock").targets.front();
}

bool Generation::holds(const lock::Target& other) const {
  return content_of(read_target()) == content_of(other);
}

bool Generation::has_lock(const std::string& text) const {
  return os::try_read_file(records_folder(prefix) / "gpuenv.lock") == text;
}

Generation generation_for(const std::string& name, const std::string& owner, const lock::Target& target) {
  Generation generation{.name = name, .number = 1, .owner = owner, .target = target.name, .env = target.env};
  for (const lock::Part& part : target.stack) generation.recipe_env.insert(part.env.begin(), part.env.end());
  return generation;
}

bool is_complete(const fs::path& prefix) {
  return fs::exists(record_file(prefix));
}

void retire(const fs::path& prefix) {
  fs::remove(record_file(prefix));
}

bool hold(const Generation& generation, const os::ProcessId& holder) {
  take_lease(generation.prefix, holder);
  store::await_collections(generation.prefix.parent_path().parent_path().parent_path());
  return is_complete(generation.prefix);
}

void make_current(const Generation& generation) {
  Value record =
      Value::map().set("format", format_version).set("owner", generation.owner).set("target", generation.target);
  const std::string text = to_json(record.set("recipe_env", generation.recipe_env).set("env", generation.env));
  if (os::try_read_file(record_file(generation.prefix)) != text) {
    os::replace_file(record_file(generation.prefix), text, os::Durability::durable);
  }
  const fs::path link = generation.prefix.parent_path() / "current";
  std::error_code missing;
  if (fs::read_symlink(link, missing) != generation.prefix.filename()) {
    os::replace_symlink(link, generation.prefix.filename());
  }
}

NewGeneration::NewGeneration(const fs::path& environment, Generation generation, const lock::Lock& lock)
    : generation_(std::move(generation)) {
  generation_.prefix = environment / fmt::format("{}-{}", generation_.number, os::random_suffix());
  write_lease(generation_.prefix, os::ProcessId::self());
  try {
    os::replace_file(records_folder(generation_.prefix) / "gpuenv.lock", lock::format_lock(lock),
                     os::Durability::cache);
  } catch (...) {
    release();
    throw;
  }
}

NewGeneration::~NewGeneration() {
  release();
}

void NewGeneration::release() const {
  if (!committed_) os::remove_tree(generation_.prefix);
  drop_lease(generation_.prefix, os::ProcessId::self());
  remove_if_empty(generation_.prefix.parent_path());
}

void NewGeneration::commit() {
  os::File::open(generation_.prefix).sync_filesystem();
  committed_ = true;  // the link may lead here from now on, even if what follows fails
  make_current(generation_);
}

Strings Environments::names() const {
  Strings names;
  for (const fs::path& environment : os::list_folder(folder_)) {
    std::error_code ignored;
    if (fs::exists(record_file(environment / "current"), ignored)) names.push_back(environment.filename().string());
  }
  return names;
}

std::optional<Generation> Environments::find(const std::string& name) const {
  if (!manifest::is_valid_name(name)) return std::nullopt;
  // Between the two reads, the link may have moved and its generation been collected.
  for (fs::path tried;;) {
    std::error_code missing;
    const fs::path target = fs::read_symlink(folder_ / name / "current", missing);
    if (missing || target == tried) return std::nullopt;
    if (auto generation = read_generation(folder_ / name / target)) return generation;
    tried = target;
  }
}

Generation Environments::current(const std::string& name) const {
  if (auto generation = find(name)) return std::move(*generation);
  const Strings known = names();
  throw Error(Failure::input, "there is no environment '" + name + "'")
      .with_hint(known.empty() ? "there is none at all in " + folder_.string()
                               : nearest_or_all(name, known, "environments"));
}

std::vector<Generation> Environments::generations(const std::string& name) const {
  std::vector<Generation> generations;
  for (const fs::path& prefix : os::list_folder(folder_ / name)) {
    if (auto generation = number_of(prefix) ? read_generation(prefix) : std::nullopt) {
      generations.push_back(std::move(*generation));
    }
  }
  std::stable_sort(generations.begin(), generations.end(),
                   [](const Generation& a, const Generation& b) { return a.number < b.number; });
  return generations;
}

Strings Environments::folder_names() const {
  Strings names;
  for (const fs::path& environment : os::list_folder(folder_)) names.push_back(environment.filename().string());
  return names;
}

std::vector<Environments::Folder> Environments::folders(const std::string& name) const {
  std::vector<Folder> folders;
  for (const fs::path& prefix : os::list_folder(folder_ / name)) {
    if (!number_of(prefix)) continue;
    // In this order, since whoever finishes a generation or switches to it gives up the lease last.
    std::error_code missing;
    folders.push_back({prefix, is_leased(prefix), is_complete(prefix),
                       fs::read_symlink(folder_ / name / "current", missing) == prefix.filename()});
  }
  std::stable_sort(folders.begin(), folders.end(),
                   [](const Folder& a, const Folder& b) { return number_of(a.prefix) > number_of(b.prefix); });
  return folders;
}

NewGeneration Environments::begin(const std::string& name, const std::string& owner, const lock::Lock& lock) const {
  Generation generation = generation_for(name, owner, lock.targets.at(0));
  for (const fs::path& prefix : os::list_folder(folder_ / name)) {
    generation.number = std::max(generation.number, number_of(prefix).value_or(0) + 1);
  }
  return {folder_ / name, std::move(generation), lock};
}

Strings Environments::remove(const std::string& name) const {
  const fs::path environment = folder_ / name;
  if (!manifest::is_valid_name(name) || !fs::exists(environment)) static_cast<void>(current(name));
  fs::remove(environment / "python");
  fs::remove(environment / "current");
  for (const fs::path& prefix : os::list_folder(environment)) {
    if (number_of(prefix)) retire(prefix);
  }
  sweep_environment(environment);
  Strings spared;
  for (const fs::path& prefix : os::list_folder(environment)) {
    if (number_of(prefix)) spared.push_back(prefix.string());
  }
  return spared;
}

void Environments::sweep() const {
  for (const fs::path& environment : os::list_folder(folder_)) sweep_environment(environment);
}

}  // namespace gpuenv::prefix
