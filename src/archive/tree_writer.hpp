#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "gpuenv/archive/member.hpp"
#include "gpuenv/os/file.hpp"
#include "write_behind.hpp"

namespace gpuenv::archive {

/// Makes an archive's members under one directory. No other code does that, so all the safety checks are here. Symlinks
/// are made last, when nothing more is written, so that no write can pass through one.
///
/// Windows has no symlinks for ordinary users, and ignores case. There, a symlink becomes a copy of what it leads to in
/// the archive, or else a file that holds its target. Members whose names differ only in case are all listed, and
/// share the file of the last one.
class TreeWriter {
 public:
  /// The caller keeps `consumed` at the number of bytes that have been read from the archive.
  TreeWriter(fs::path root, const std::atomic<std::uint64_t>& consumed);

  /// Returns a member's name without "./" and without a final slash, which is empty for the root. Throws if the name
  /// would lead outside the directory.
  static std::string clean_name(std::string_view name);

  void add_directory(const std::string& path);
  /// `next_chunk` returns the content piece by piece, and an empty piece at the end.
  void add_file(const std::string& path, bool program, std::int64_t modified,
                const std::function<std::string_view()>& next_chunk);
  void add_hard_link(const std::string& path, const std::string& existing);
  void add_symlink(const std::string& path, std::string target);
  void make_program(const std::string& path);

  [[nodiscard]] const std::map<std::string, Member>& members() const { return members_; }
  std::vector<Member> finish();

 private:
  /// Records a member in place of any earlier one of the same name, and makes its parent directories.
  Member& claim(const std::string& path, Member::Type type);
  void count_member();
  /// Notes the spelling, and tells whether the system takes another member's name for the same.
  bool has_other_spelling(const std::string& path);
  /// Follows symlinks among the members. The result is empty for a loop.
  [[nodiscard]] std::string end_of_link(std::string path) const;
  void replace_symlinks();
  void make_directories(const std::string& path);

  fs::path root_;
  const std::atomic<std::uint64_t>& consumed_;
  WriteBehind write_behind_;
  std::size_t seen_ = 0;
  std::map<std::string, Member> members_;
  std::set<std::string> directories_;
  std::map<std::string, std::string> link_targets_;
  std::map<std::string, std::set<std::string>> spellings_;
  std::uint64_t total_size_ = 0;
};

}  // namespace gpuenv::archive
