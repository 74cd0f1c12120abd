#include "linker.hpp"

#include <fmt/core.h>

#include <utility>

#include "gpuenv/binary/loader.hpp"
#include "gpuenv/os/system.hpp"
#include "gpuenv/prefix/digests.hpp"
#include "gpuenv/prefix/generation.hpp"
#include "relocated_binary.hpp"
#include "shares.hpp"

namespace gpuenv::prefix {
namespace {

/// A longer chain of symlinks is taken for a loop, as it is by Linux.
constexpr int most_links = 40;
constexpr const char* records_name = ".gpuenv";
/// The pool starts a job of this weight at once.
constexpr std::size_t whole_job = 1U << 20U;

std::pair<std::string_view, std::string_view> split_last(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return {slash == std::string::npos ? "" : path.substr(0, slash), path.substr(slash + 1)};
}

std::string joined(std::string_view directory, std::string_view name) {
  return directory.empty() ? std::string(name) : fmt::format("{}/{}", directory, name);
}

Error escape(std::string_view path) {
  return {Failure::download, fmt::format("'{}' would land outside the environment", path)};
}

os::Access access_of(bool program) {
  return program ? os::Access::writable_program : os::Access::writable;
}

/// Tells whether people are likely to edit the file: Python code, and small files that are not libraries or bytecode.
bool is_editable(const archive::Member& member) {
  constexpr std::uint64_t largest_source_file = 1U << 20U;
  const binary::Loader& loader = binary::Loader::native();
  const std::string& path = member.path;
  if (path.ends_with(".py")) return true;
  return member.size <= largest_source_file && !path.ends_with(".pyc") &&
         !path.ends_with(loader.static_library_suffix) && loader.unversioned_name(path).empty();
}

}  // namespace

Linker::Linker(const fs::path& root, LinkMode link_mode)
    : root_(root),
      real_root_(fs::canonical(root)),
      link_mode_(link_mode == LinkMode::automatic && !os::overrides_permissions() ? LinkMode::hardlink : link_mode),
      folds_case_(!is_linux(os::platform())),
      jobs_(filesystem_threads() + 2) {  // Some may be waiting for the disk.
  spelling_of(records_name);
}

std::string_view Linker::keep(std::string_view text) {
  char* bytes = static_cast<char*>(memory_.allocate(text.size(), 1));
  return {bytes, text.copy(bytes, text.size())};
}

// An earlier package may have installed any part of the path as a symlink. Each part is therefore resolved in turn and
// checked to lie inside the prefix, before anything is created beneath it.
std::string_view Linker::make_directory(std::string_view path, int links_followed) {
  if (path.empty()) return {};
  if (auto known = real_directories_.find(path); known != real_directories_.end()) return known->second;
  if (!os::is_contained_path(path) || links_followed > most_links) throw escape(path);
  const auto [parent, name] = split_last(path);
  const std::string_view real = spelling_of(keep(joined(make_directory(parent, links_followed), name)));
  if (real == records_name) throw escape(path);
  const fs::path destination = root_.native() + '/' + std::string(real);
  if (const auto taken = files_.find(real); taken != files_.end()) {
    finish_jobs();
    if (!taken->second.is_link) {
      clashes_[{taken->second.owner, owner_}].emplace_back(real);
      fs::remove(destination);
      after_last_ = files_.erase(taken);
    }
  }
  std::error_code problem;
  if (!fs::create_directory(destination, problem) && fs::is_symlink(destination)) {
    finish_jobs();
    const fs::path target = fs::weakly_canonical((real_root_ / real).parent_path() / fs::read_symlink(destination));
    if (!os::is_within(target, real_root_)) throw escape(path);
    const std::string inner = target == real_root_ ? "" : target.lexically_relative(real_root_).generic_string();
    return real_directories_[keep(path)] =
               make_directory(inner.ends_with('/') ? split_last(inner).first : inner, links_followed + 1);
  }
  if (problem) throw fs::filesystem_error("", destination, problem);
  directory_owners_.emplace(real, owner_);
  return real_directories_[path == real ? real : keep(path)] = real;
}

Linker::Slot Linker::claim(std::string_view path, bool is_link, std::uint64_t size) {
  const auto [parent, name] = split_last(path);
  const std::string_view real_parent = make_directory(parent, 0);
  const std::string_view real = real_parent == parent ? keep(path) : keep(joined(real_parent, name));
  const std::string_view known = spelling_of(real);
  if (path.starts_with('/') || !os::is_contained_path(name) || known == records_name) throw escape(path);
  if (const auto directory = directory_owners_.find(known); directory != directory_owners_.end()) {
    if (directory->second != owner_) clashes_[{owner_, directory->second}].emplace_back(known);
    return {known, Slot::Holds::directory};
  }
  if (known != real) respell(known, real);
  if (folds_case_ && real != path) own_work_.emplace(real);  // Its package lists its digest under another spelling.
  const std::size_t before = files_.size();
  after_last_ = files_.try_emplace(after_last_, real);
  const InstalledFile old = std::exchange(after_last_++->second, {is_link, size, owner_});
  return {real, files_.size() > before ? Slot::Holds::nothing : Slot::Holds::file, old};
}

std::string Linker::put(const std::string& path, bool is_link, std::uint64_t size, std::size_t work, Maker make) {
  const Slot slot = claim(path, is_link, size);
  if (slot.holds == Slot::Holds::file) replace(slot, make);
  if (slot.holds == Slot::Holds::nothing) {
    jobs_.add([this, make = std::move(make), real = slot.real] { make(root_.native() + '/' + std::string(real)); },
              work);
  }
  return std::string(slot.real);
}

std::string_view Linker::spelling_of(std::string_view path) {
  return folds_case_ ? spellings_.try_emplace(os::fold_case(path), path).first->second : path;
}

// The later file keeps its own name, since Python imports a module only under the spelling that its file has.
void Linker::respell(std::string_view known, std::string_view path) {
  spellings_[os::fold_case(path)] = path;
  const auto found = files_.find(known);
  if (found == files_.end()) return;
  const InstalledFile file = found->second;
  if (file.owner == owner_) lost_to_case_[owner_].emplace_back(known);
  files_.erase(found);
  after_last_ = files_.emplace(path, file).first;
}

void Linker::replace(const Slot& slot, const Maker& make) {
  finish_jobs();
  const InstalledFile& old = slot.old;
  const fs::path destination = root_ / slot.real;
  const std::string before = digest_of(destination);
  fs::remove(destination);
  make(destination);
  const bool equal = old.is_link == fs::is_symlink(destination) && before == digest_of(destination);
  if (!equal && old.owner != owner_ && !slot.real.ends_with(".pyc")) {
    clashes_[{old.owner, owner_}].emplace_back(slot.real);
  }
  if (old.is_link) real_directories_.clear();
  own_work_.emplace(slot.real);  // Two packages list a digest for this path, so neither can be relied on.
}

void Linker::start_batch() {
  if (batch_.files.empty()) return;
  jobs_.add([this, batch = std::exchange(batch_, {})] { batch.put_into(root_, sharer_); }, whole_job);
}

void Linker::finish_jobs() {
  start_batch();
  jobs_.drain();
}

void Linker::settle() {
  finish_jobs();
  real_directories_.clear();
  after_last_ = files_.end();
}

void Linker::place(const std::string& path, const store::Entry& entry, const archive::Member& member) {
  if (member.type == archive::Member::Type::directory) {
    make_directory(path, 0);
    return;
  }
  if (member.type == archive::Member::Type::link) {
    const auto make = [source = entry.root.native() + '/' + member.path](const fs::path& to) {
      fs::create_symlink(fs::read_symlink(source), to);
    };
    own_work_.insert(put(path, true, 0, 0, make));
    return;
  }
  const Slot slot = claim(path, false, member.size);
  if (slot.holds == Slot::Holds::directory) return;
  const LinkBatch::File file{
      slot.real.ends_with(member.path) ? slot.real.substr(slot.real.size() - member.path.size()) : keep(member.path),
      slot.real, member.type == archive::Member::Type::program,
      link_mode_ == LinkMode::copy || (link_mode_ == LinkMode::automatic && is_editable(member))};
  if (slot.holds == Slot::Holds::file) {
    return replace(slot, [&](const fs::path& /*to*/) {
      LinkBatch{entry.root.native(), {file}}.put_into(root_, sharer_);
    });
  }
  if (!batch_.has_room_for(file) || batch_.entry_root != entry.root.native()) start_batch();
  if (batch_.files.empty()) batch_.entry_root = entry.root.native();
  batch_.files.push_back(file);
  batch_.bytes += file.must_copy ? member.size : 0;
}

void Linker::place_unlisted(const std::string& path, const store::Entry& entry, const archive::Member& member) {
  place(path, entry, member);
  own_work_.insert(path);
}

void Linker::place_relocated(const std::string& path, const store::Entry& entry, const archive::Member& member,
                             const std::string& placeholder, bool is_listed) {
  const os::Access access = access_of(member.type == archive::Member::Type::program);
  const auto make = [this, source = entry.root / member.path, access, placeholder, owner = owner_](const fs::path& to) {
    try {
      copy_relocated(os::File::open(source), os::File::create(to, access), placeholder, root_.native());
    } catch (const Error& error) {
      throw error.within(std::string(owner));
    }
  };
  std::string real = put(path, false, member.size, member.size, make);
  // A large file is not hashed now, if its relocation can be undone when it is checked. That takes a path which no
  // package holds already, and that of a generation has a random part.
  constexpr std::uint64_t large_file = 1U << 20U;
  const bool is_reversible = is_listed && real == path && generation_number(root_.filename().native());
  if (!is_reversible || member.size < large_file) own_work_.insert(std::move(real));
}

void Linker::write(const std::string& path, std::string bytes, bool program) {
  const std::size_t size = bytes.size();
  own_work_.insert(put(path, false, size, size, [text = std::move(bytes), program](const fs::path& to) {
    os::write_file(to, text, access_of(program));
  }));
}

void Linker::link(const std::string& path, const fs::path& target) {
  own_work_.insert(put(path, true, 0, 0, [target](const fs::path& to) { fs::create_symlink(target, to); }));
}

void Linker::alias(const std::string& path, const std::string& existing) {
  const auto status = os::status_of(root_ / existing).value_or(os::FileStatus{});
  // Only a file that the store has flushed gets another name, because a flush leaves out those that have several.
  const std::string real =
      put(path, false, status.size, 0, [this, source = root_ / existing, status](const fs::path& to) {
        status.names > 1 ? sharer_.share(source, to, true) : sharer_.copy(source, to, true);
      });
  aliases_[real] = existing;
}

void Linker::patch(const std::string& path, std::uint64_t offset, std::string_view bytes) {
  finish_jobs();
  const fs::path destination = root_ / path;
  const os::File shared = os::File::open(destination);
  fs::remove(destination);
  os::File own = os::File::create(destination, os::Access::writable_program);
  if (!own.try_clone(shared)) own.copy_from(shared);
  own.write_at(offset, bytes);
  own_work_.insert(path);
}

Strings Linker::own_work() const {
  Strings paths;
  for (const std::string& path : own_work_) {
    if (files_.contains(path)) paths.push_back(path);
  }
  return paths;
}

Strings Linker::clashes() const {
  Strings lines;
  for (const auto& [owners, paths] : clashes_) {
    const std::string more = paths.size() > 1 ? " and " + counted(paths.size() - 1, "more file") : "";
    lines.push_back(fmt::format("{} replaces {}{} of {}", owners.second, paths.front(), more, owners.first));
  }
  for (const auto& [owner, paths] : lost_to_case_) {
    lines.push_back(
        fmt::format("{} has names that differ only in case, which Windows cannot keep apart, so it lacks {}", owner,
                    some_of(paths)));
  }
  return lines;
}

}  // namespace gpuenv::prefix
