#include "tree_writer.hpp"

#include <utility>
#include "damaged.hpp"
#include "gpuenv/base/text.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/interrupts.hpp"
#include "gpuenv/os/paths.hpp"
#include "gpuenv/os/system.hpp"

namespace gpuenv::archive {
namespace {

constexpr std::size_t max_members = 500'000;
constexpr std::uint64_t max_total_size = 100'000'000'000;
/// An archive may expand to this size plus `max_ratio` times the bytes that were read of it. That stops a decompression
/// bomb.
constexpr std::uint64_t unquestioned_size = 1'000'000'000;
constexpr std::uint64_t max_ratio = 200;
constexpr std::size_t longest_name = 4096;
constexpr int most_links = 40;

std::string parent_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "" : path.substr(0, slash);
}

}  // namespace

TreeWriter::TreeWriter(fs::path root, const std::atomic<std::uint64_t>& consumed)
    : root_(std::move(root)), consumed_(consumed), write_behind_(fs::absolute(root_).parent_path()) {
  fs::create_directory(root_);
}

std::string TreeWriter::clean_name(std::string_view name) {
  if (name.size() > longest_name) throw refused("a member's name is longer than a path can be");
  const bool on_windows = !is_linux(os::platform());
  Strings parts = on_windows ? split(replace_all(name, "\\", "/"), '/') : split(name, '/');
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
  for (const std::string& part : parts) {
    const std::string objection = on_windows && part != ".." ? os::windows_objection(part) : "";
    if (objection.empty()) continue;
    throw refused("Windows cannot store the member '" + std::string(name) + "', since " + objection);
  }
  std::string path = join(parts, "/");
  if (name.starts_with('/') || (on_windows && name.starts_with('\\')) ||
      (!path.empty() && !os::is_contained_path(path))) {
    throw refused("the member '" + std::string(name) + "' would land outside its directory");
  }
  return path;
}

void TreeWriter::make_directories(const std::string& path) {
  if (path.empty() || directories_.contains(path)) return;
  if (const auto found = members_.find(path);
      found != members_.end() && found->second.type != Member::Type::directory) {
    throw damaged("'" + path + "' is a file or symlink, and also a directory");
  }
  make_directories(parent_of(path));
  if (directories_.size() >= max_members) {
    throw refused("it has more than " + std::to_string(max_members) + " directories");
  }
  fs::create_directory(root_ / path);
  directories_.insert(path);
}

void TreeWriter::count_member() {
  os::check_interrupt();
  if (++seen_ > max_members) throw refused("it has more than " + counted(max_members, "member"));
}

bool TreeWriter::has_other_spelling(const std::string& path) {
  if (is_linux(os::platform())) return false;
  std::set<std::string>& spellings = spellings_[os::fold_case(path)];
  spellings.insert(path);
  return spellings.size() > 1;
}

Member& TreeWriter::claim(const std::string& path, Member::Type type) {
  count_member();
  if (type == Member::Type::directory) {
    make_directories(path);
  } else {
    if (directories_.contains(path)) throw damaged("'" + path + "' is a directory, and also a file or symlink");
    make_directories(parent_of(path));
    if (members_.contains(path) || has_other_spelling(path)) fs::remove(root_ / path);
    link_targets_.erase(path);
  }
  return members_[path] = {path, type};
}

void TreeWriter::add_directory(const std::string& path) {
  claim(path, Member::Type::directory);
}

void TreeWriter::add_file(const std::string& path, bool program, std::int64_t modified,
                          const std::function<std::string_view()>& next_chunk) {
  Member& member = claim(path, program ? Member::Type::program : Member::Type::file);
  const fs::path destination = root_ / path;
  os::File file = os::File::create(destination, program ? os::Access::read_only_program : os::Access::read_only);
  for (std::string_view chunk = next_chunk(); !chunk.empty(); chunk = next_chunk()) {
    member.size += chunk.size();
    total_size_ += chunk.size();
    if (const std::uint64_t limit = std::min(max_total_size, unquestioned_size + max_ratio * consumed_);
        total_size_ > limit) {
      throw refused("it expands beyond " + format_bytes(limit));
    }
    file.write(chunk);
    write_behind_.note_growth(file, destination, member.size, chunk.size());
  }
  write_behind_.note_end(destination, member.size);
  file.set_modified(modified);
}

void TreeWriter::add_hard_link(const std::string& path, const std::string& existing) {
  const auto found = members_.find(existing);
  if (found == members_.end() || found->second.type == Member::Type::directory) {
    throw damaged("'" + path + "' is a hard link to '" + existing + "', which is not a file in the archive");
  }
  if (os::fold_case(path) == os::fold_case(existing)) return;
  const Member original = found->second;
  if (original.type == Member::Type::link) {
    add_symlink(path, link_targets_.at(existing));
    return;
  }
  claim(path, original.type).size = original.size;
  os::link_or_copy(root_ / existing, root_ / path);
}

void TreeWriter::add_symlink(const std::string& path, std::string target) {
  if (target.empty()) throw damaged("the symlink '" + path + "' points nowhere");
  claim(path, Member::Type::link);
  link_targets_[path] = std::move(target);
}

void TreeWriter::make_program(const std::string& path) {
  members_.at(path).type = Member::Type::program;
  fs::permissions(root_ / path, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                  fs::perm_options::add);
}

std::string TreeWriter::end_of_link(std::string path) const {
  for (int links = 0; links < most_links && link_targets_.contains(path); ++links) {
    path = (fs::path(parent_of(path)) / link_targets_.at(path) / "x").lexically_normal().parent_path().generic_string();
  }
  return link_targets_.contains(path) ? "" : path;
}

void TreeWriter::replace_symlinks() {
  std::map<std::string, std::string> ends;
  for (const auto& link : link_targets_) ends[link.first] = end_of_link(link.first);
  const auto is_directory = [&](const auto& link) {
    return directories_.contains(link.second) && !link.first.starts_with(link.second + "/");
  };
  for (const auto& link : ends) {
    if (is_directory(link)) continue;
    if (const auto end = members_.find(link.second); end != members_.end() && end->second.is_file()) {
      add_hard_link(link.first, link.second);
    } else {
      const std::string target = link_targets_.at(link.first);
      add_file(link.first, false, 0, [rest = std::string_view(target)]() mutable { return std::exchange(rest, {}); });
    }
  }
  for (const auto& link : ends) {
    if (!is_directory(link)) continue;
    members_.erase(link.first);
    add_directory(link.first);
    const std::string from = link.second + "/";
    for (auto each = members_.lower_bound(from); each != members_.end() && each->first.starts_with(from); ++each) {
      if (each->second.is_file()) add_hard_link(link.first + "/" + each->first.substr(from.size()), each->first);
    }
  }
  link_targets_.clear();
}

std::vector<Member> TreeWriter::finish() {
  write_behind_.stop();
  if (!is_linux(os::platform())) replace_symlinks();
  for (const auto& [path, target] : link_targets_) fs::create_symlink(target, root_ / path);
  for (const auto& [folded, spellings] : spellings_) {
    if (spellings.size() == 1) continue;
    for (const std::string& path : spellings) {
      if (members_.at(path).is_file()) members_.at(path).size = fs::file_size(root_ / path);
    }
  }
  std::vector<Member> members;
  members.reserve(members_.size());
  for (auto& [path, member] : members_) members.push_back(std::move(member));
  return members;
}

}  // namespace gpuenv::archive
