#include "placer.hpp"

#include <fmt/core.h>

#include <utility>

namespace gpuenv::prefix {
namespace {

std::pair<std::string, std::string> split_last(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return {slash == std::string::npos ? "" : path.substr(0, slash), path.substr(slash + 1)};
}

std::string joined(const std::string& folder, const std::string& name) {
  return folder.empty() ? name : folder + "/" + name;
}

Error escape(const std::string& path) {
  return {Failure::download, "'" + path + "' would land outside the environment"};
}

bool have_same_content(const fs::path& a, const fs::path& b) {
  constexpr std::size_t chunk = 1U << 20U;
  const os::File first = os::File::open(a);
  const os::File second = os::File::open(b);
  for (std::uint64_t offset = 0; offset < first.size(); offset += chunk) {
    if (first.read_at(offset, chunk) != second.read_at(offset, chunk)) return false;
  }
  return true;
}

}  // namespace

std::string Placer::make_folder(const std::string& path) {
  if (path.empty()) return path;
  if (const auto known = folders_.find(path); known != folders_.end()) return known->second;
  if (!os::is_contained_path(path)) throw escape(path);
  const auto [parent, name] = split_last(path);
  std::string real = joined(make_folder(parent), name);
  if (fs::is_symlink(root_ / real)) {
    const fs::path target = fs::weakly_canonical((real_root_ / real).parent_path() / fs::read_symlink(root_ / real));
    if (!os::is_within(target, real_root_)) throw escape(path);
    real = target == real_root_ ? "" : target.lexically_relative(real_root_).string();
  }
  if (cut(real, "/").first == ".gpuenv") throw escape(path);
  fs::create_directories(root_ / real);
  return folders_[path] = real;
}

fs::path Placer::claim(const std::string& path, bool is_link, std::uint64_t size,
                       const std::function<bool(const fs::path&)>& same) {
  if (!os::is_contained_path(path) || path == ".gpuenv") throw escape(path);
  const auto [parent, name] = split_last(path);
  const std::string real = joined(make_folder(parent), name);
  fs::path destination = root_ / real;
  const auto [entry, added] = inventory_.try_emplace(real);
  if (InstalledFile& old = entry->second; !added) {
    catch_up();
    const bool equal = old.is_link == is_link && old.size == size && same(destination);
    if (!equal && old.owner != owner_ && !path.ends_with(".pyc")) clashes_[{old.owner, owner_}].push_back(real);
    if (old.is_link) folders_.clear();
    fs::remove(destination);
    own_work_.insert(real);  // two packages list it
  }
  entry->second = {is_link, size, owner_};
  return destination;
}

void Placer::make_file(std::function<void()> job, std::size_t bytes) {
  if (!is_batching_) {
    job();
    return;
  }
  pending_.push_back(std::move(job));
  if (pending_.size() >= 512 || bytes > 1U << 20U) hand_over();
}

void Placer::hand_over() {
  if (running_.valid()) running_.get();
  if (pending_.empty()) return;
  running_ = std::async(std::launch::async, [jobs = std::exchange(pending_, {})] {
    for (const auto& job : jobs) job();
  });
}

void Placer::catch_up() {
  hand_over();
  if (running_.valid()) running_.get();
}

void Placer::settle() {
  catch_up();
  is_batching_ = false;
}

void Placer::place(const std::string& path, const store::Entry& entry, const archive::Member& member) {
  const fs::path source = entry.root / member.path;
  if (member.type == archive::Member::Type::folder) {
    make_folder(path);
  } else if (member.type == archive::Member::Type::link) {
    link(path, fs::read_symlink(source));
  } else {
    const fs::path destination =
        claim(path, false, member.size, [&](const fs::path& old) { return have_same_content(old, source); });
    const bool program = member.type == archive::Member::Type::program;
    make_file([this, source, destination, program] { sharer_.share(source, destination, program); }, 0);
  }
}

void Placer::place_unlisted(const std::string& path, const store::Entry& entry, const archive::Member& member) {
  place(path, entry, member);
  own_work_.insert(path);
}

void Placer::write(const std::string& path, std::string_view bytes, bool program) {
  const fs::path destination =
      claim(path, false, bytes.size(), [&](const fs::path& old) { return os::read_file(old) == bytes; });
  const os::Access access = program ? os::Access::writable_program : os::Access::writable;
  make_file([destination, text = std::string(bytes), access] { os::write_file(destination, text, access); },
            bytes.size());
  own_work_.insert(destination.lexically_relative(root_).string());
}

void Placer::link(const std::string& path, const fs::path& target) {
  const fs::path destination =
      claim(path, true, 0, [&](const fs::path& old) { return fs::read_symlink(old) == target; });
  if (fs::is_directory(fs::symlink_status(destination))) {
    // An earlier package has files in a real folder of this name, and they stay.
    inventory_.erase(destination.lexically_relative(root_).string());
    return;
  }
  fs::create_symlink(target, destination);
  own_work_.insert(destination.lexically_relative(root_).string());
}

void Placer::patch(const std::string& path, std::uint64_t offset, std::string_view bytes) {
  catch_up();
  const fs::path destination = root_ / path;
  const os::File shared = os::File::open(destination);
  fs::remove(destination);
  os::File own = os::File::create(destination, os::Access::writable_program);
  if (!own.try_clone(shared)) own.copy_from(shared);
  own.write_at(offset, bytes);
  own_work_.insert(path);
}

Strings Placer::own_work() const {
  Strings paths;
  for (const std::string& path : own_work_) {
    if (inventory_.contains(path)) paths.push_back(path);
  }
  return paths;
}

Strings Placer::clashes() const {
  Strings lines;
  for (const auto& [owners, paths] : clashes_) {
    const std::string more = paths.size() > 1 ? " and " + counted(paths.size() - 1, "more file") : "";
    lines.push_back(fmt::format("{} replaces {}{} of {}", owners.second, paths.front(), more, owners.first));
  }
  return lines;
}

}  // namespace gpuenv::prefix
