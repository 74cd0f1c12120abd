#pragma once

#include <map>
#include <set>

#include "gpuenv/archive/unpack.hpp"

namespace gpuenv::archive {

/// Makes an archive's members under one folder, and is the only code that does. Symbolic links are
/// made last, when nothing more is written, so no write can pass through one.
class TreeWriter {
 public:
  explicit TreeWriter(fs::path root);

  /// A member's name without "./" and final slash; empty for the root. Throws if it would escape.
  static std::string clean_name(std::string_view name);

  void add_folder(const std::string& path);
  /// `next_chunk` gives the content piece by piece, and an empty piece at the end.
  void add_file(const std::string& path, bool program, std::int64_t modified,
                const std::function<std::string_view()>& next_chunk);
  void add_hard_link(const std::string& path, const std::string& existing);
  void add_symlink(const std::string& path, std::string target);
  void make_program(const std::string& path);

  [[nodiscard]] const std::map<std::string, Member>& members() const { return members_; }
  std::vector<Member> finish();

 private:
  /// Records the member, in place of an earlier one of its name, and makes its parent folders.
  Member& claim(const std::string& path, Member::Type type);
  void make_folders(const std::string& path);

  fs::path root_;
  std::map<std::string, Member> members_;
  std::set<std::string> folders_;
  std::map<std::string, std::string> link_targets_;
  std::uint64_t total_size_ = 0;
};

}  // namespace gpuenv::archive
