// Packages list the digests of their own files: a wheel in RECORD, a conda package in paths.json. Those
// lists reach the prefix, so an installation hashes only what it makes itself. That goes into
// .gpuenv/digests, as lines "<digest> <path>", and covers the installed lists too. A large relocated binary
// has no line there, and is compared with its package's digest after the relocation has been undone.
#include "gpuenv/prefix/digests.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/base/worker_pool.hpp"
#include "gpuenv/conda/package.hpp"
#include "gpuenv/os/system.hpp"
#include "gpuenv/prefix/installation.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "gpuenv/python/metadata.hpp"
#include "relocated_binary.hpp"

namespace gpuenv::prefix {
namespace {

struct ListedDigest {
  std::string base64;
  std::string placeholder;  // If this is set, the digest is that of the file before the prefix took its place.
};
using ListedDigests = std::map<std::string, ListedDigest>;

void add_hex(ListedDigests& digests, const std::string& path, const std::string& hex, std::string placeholder = "") {
  if (const auto digest = Sha256::parse(hex)) digests[path] = {digest->base64(), std::move(placeholder)};
}

/// Adds the digests from a wheel's RECORD. `record` is relative to `root`, and the paths in it are relative to the
/// directory that holds the .dist-info directory.
void add_record(ListedDigests& digests, const fs::path& root, const fs::path& record) {
  for (const python::RecordRow& row : python::parse_record(os::read_file(root / record))) {
    const auto [algorithm, digest] = cut(row.hash, "=");
    if (algorithm != "sha256") continue;
    const std::string path = (record.parent_path().parent_path() / row.path).lexically_normal().generic_string();
    if (const auto base64 = cut(digest, "=").first; base64.size() == Sha256().base64().size()) {
      digests[path] = {std::string(base64)};
    }
    add_hex(digests, path, std::string(digest));  // Some tools write the digest in hexadecimal.
  }
}

void add_conda_meta(ListedDigests& digests, const fs::path& file) {
  const Value record = parse_json(os::read_file(file), file.string());
  for (const Value& entry : record["paths_data"]["paths"].items()) {
    const std::string placeholder = entry["prefix_placeholder"].text_or("");
    const bool is_reversible = entry["file_mode"].text_or("") == "binary" && is_linux(os::platform());
    if ((!placeholder.empty() && !is_reversible) || entry["path_type"].text_or("") != "hardlink") continue;
    add_hex(digests, entry["_path"].text(), entry["sha256"].text_or(""), placeholder);
  }
}

ListedDigests read_digests(const fs::path& prefix, const FileManifest& file_manifest, const fs::path& installed_at) {
  ListedDigests digests;
  for (const auto& [path, file] : file_manifest) {
    try {
      // A conda package may hold a RECORD from before its files were stripped and relocated.
      const bool of_wheel = !file.owner.ends_with(".conda") && !file.owner.ends_with(".tar.bz2");
      if (path.starts_with("conda-meta/") && path.ends_with(".json")) add_conda_meta(digests, prefix / path);
      if (of_wheel && glob_matches("*/site-packages/*.dist-info/RECORD", path) &&
          fs::path(path).parent_path().parent_path().filename() == "site-packages") {
        add_record(digests, prefix, path);
      }
    } catch (const Error&) {
      digests[std::string(path)] = {"unreadable"};
    }
  }
  // Without its record, a prefix of an early release does not tell for certain which path its binaries hold.
  if (installed_at.empty()) {
    std::erase_if(digests, [](const auto& listed) { return !listed.second.placeholder.empty(); });
  }
  for (const std::string& line : split(os::try_read_file(digests_file(prefix)).value_or(""), '\n')) {
    const auto [digest, path] = cut(line, " ");
    digests[std::string(path)] = {std::string(digest)};
  }
  return digests;
}

bool has_digest(const fs::path& file, const ListedDigest& listed, const fs::path& installed_at) {
  if (listed.placeholder.empty()) return digest_of(file) == listed.base64;
  try {
    if (std::error_code missing; !fs::is_regular_file(file, missing)) return false;
    const auto found = digest_before_relocation(os::File::open(file), listed.placeholder, installed_at.native());
    return found && found->base64() == listed.base64;
  } catch (const Error&) {
    return false;
  }
}

/// Returns those of `paths` under `root` whose content does not have the expected digest.
Strings differing(const fs::path& root, const Strings& paths, const ListedDigests& digests,
                  const fs::path& installed_at = {}) {
  std::vector<char> matches(paths.size());
  parallel_for(
      os::core_count(), paths.size(),
      [&](std::size_t i) {
        matches[i] = static_cast<char>(has_digest(root / paths[i], digests.at(paths[i]), installed_at));
      },
      os::check_interrupt);
  Strings found;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (matches[i] == 0) found.push_back(paths[i]);
  }
  return found;
}

}  // namespace

fs::path digests_file(const fs::path& prefix) {
  return records_directory(prefix) / "digests";
}

std::string digest_of(const fs::path& path) {
  std::error_code problem;
  if (const fs::path target = fs::read_symlink(path, problem); !problem) return Sha256::of(target.native()).base64();
  try {
    return fs::is_regular_file(path, problem) ? os::hash_file(path).base64() : "";
  } catch (const Error&) {
    return "";
  }
}

void note_digests(const fs::path& prefix, const Strings& paths) {
  std::string text = os::try_read_file(digests_file(prefix)).value_or("");
  Strings digests(paths.size());
  parallel_for(
      os::core_count(), paths.size(), [&](std::size_t i) { digests[i] = digest_of(prefix.native() + '/' + paths[i]); },
      os::check_interrupt);
  for (std::size_t i = 0; i < paths.size(); ++i) text += fmt::format("{} {}\n", digests[i], paths[i]);
  os::replace_file(digests_file(prefix), text, os::Durability::cache);
}

void note_aliases(const fs::path& prefix, const TextMap& aliases) {
  if (aliases.empty()) return;
  const ListedDigests digests = read_digests(prefix, FileManifest::read(prefix), prefix);
  std::string text = os::read_file(digests_file(prefix));
  for (const auto& [path, existing] : aliases) {
    if (digests.contains(existing)) text += fmt::format("{} {}\n", digests.at(existing).base64, path);
  }
  os::replace_file(digests_file(prefix), text, os::Durability::cache);
}

Rehashed rehash(const fs::path& prefix, const FileManifest& file_manifest) {
  Strings paths;
  for (const auto& [path, file] : file_manifest) {
    if (!path.ends_with(".pyc")) paths.emplace_back(path);
  }
  return rehash(prefix, file_manifest, paths);
}

Rehashed rehash(const fs::path& prefix, const FileManifest& file_manifest, const Strings& paths) {
  if (paths.empty()) return {};
  const fs::path installed_at = read_installation(prefix).location;
  const ListedDigests digests = read_digests(prefix, file_manifest, installed_at);
  Rehashed result;
  Strings known;
  for (const std::string& path : paths) (digests.contains(path) ? known : result.unknown).push_back(path);
  result.changed = differing(prefix, known, digests, installed_at);
  return result;
}

bool has_listed_content(const store::Entry& entry, bool is_conda) {
  ListedDigests digests;
  try {
    if (is_conda) {
      for (const conda::PackagePath& file : conda::read_package_info(entry.root).paths) {
        add_hex(digests, file.path, file.sha256);
      }
    }
    for (const archive::Member& member : entry.members) {
      const bool is_record = cut(member.path, ".dist-info/").second == "RECORD" && split(member.path, '/').size() == 2;
      if (!is_conda && is_record) add_record(digests, entry.root, member.path);
    }
  } catch (const Error&) {
    return false;
  }
  std::map<std::string, int> spellings;
  for (const archive::Member& member : entry.members) ++spellings[os::fold_case(member.path)];
  Strings paths;
  for (const archive::Member& member : entry.members) {
    const bool has_own_file = member.is_file() && spellings[os::fold_case(member.path)] == 1;
    if (has_own_file && digests.contains(member.path)) paths.push_back(member.path);
  }
  return differing(entry.root, paths, digests).empty();
}

}  // namespace gpuenv::prefix
