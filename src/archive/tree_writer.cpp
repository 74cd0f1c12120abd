#include "tree_writer.hpp"

#include "damaged.hpp"
#include "gpuenv/base/text.hpp"
#include "gpuenv/os/interrupts.hpp"
#include "gpuenv/os/paths.hpp"

namespace gpuenv::archive {
namespace {

constexpr std::size_t max_members = 500'000;
constexpr std::uint64_t max_total_size = 100'000'000'000;
/// An archive may expand to this size plus `max_ratio` times the bytes that were read of it. That stops a decompression
/// bomb.
constexpr std::uint64_t unquestioned_size = 1'000'000'000;
constexpr std::uint64_t max_ratio = 200;
constexpr std::size_t longest_name = 4096;
constexpr std::uint64_t sync_step = 16U << 20U;

std::string parent_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "" : path.substr(0, slash);
}

}  // namespace

TreeWriter::TreeWriter(fs::path root, const std::atomic<std::uint64_t>& consumed)
    : root_(std::move(root)), consumed_(consumed) {
  fs::create_directory(root_);
}

std::string TreeWriter::clean_name(std::string_view name) {
  if (name.size() > longest_name) throw refused("a member's name is longer than a path can be");
  Strings parts = split(name, '/');
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
  std::string path = join(parts, "/");
  if (name.starts_with('/') || (!path.empty() && !os::is_contained_path(path))) {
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

Member& TreeWriter::claim(const std::string& path, Member::Type type) {
  count_member();
  if (type == Member::Type::directory) {
    make_directories(path);
  } else {
    if (directories_.contains(path)) throw damaged("'" + path + "' is a directory, and also a file or symlink");
    make_directories(parent_of(path));
    if (members_.contains(path)) fs::remove(root_ / path);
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
  os::File file = os::File::create(root_ / path, program ? os::Access::read_only_program : os::Access::read_only);
  for (std::string_view chunk = next_chunk(); !chunk.empty(); chunk = next_chunk()) {
    member.size += chunk.size();
    total_size_ += chunk.size();
    if (const std::uint64_t limit = std::min(max_total_size, unquestioned_size + max_ratio * consumed_);
        total_size_ > limit) {
      throw refused("it expands beyond " + format_bytes(limit));
    }
    file.write(chunk);
    if (member.size % sync_step < chunk.size()) file.start_sync();
  }
  file.set_modified(modified);
}

void TreeWriter::add_hard_link(const std::string& path, const std::string& existing) {
  const auto found = members_.find(existing);
  if (found == members_.end() || found->second.type == Member::Type::directory) {
    throw damaged("'" + path + "' is a hard link to '" + existing + "', which is not a file in the archive");
  }
  if (path == existing) return;
  const Member original = found->second;
  if (original.type == Member::Type::link) {
    add_symlink(path, link_targets_.at(existing));
    return;
  }
  claim(path, original.type).size = original.size;
  std::error_code unsupported;
  fs::create_hard_link(root_ / existing, root_ / path, unsupported);
  if (unsupported) fs::copy_file(root_ / existing, root_ / path);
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

std::vector<Member> TreeWriter::finish() {
  for (const auto& [path, target] : link_targets_) fs::create_symlink(target, root_ / path);
  std::vector<Member> members;
  members.reserve(members_.size());
  for (auto& [path, member] : members_) members.push_back(std::move(member));
  return members;
}

}  // namespace gpuenv::archive
