// Finding a component, or the compiler, among NVIDIA's archives.
#pragma once

#include "search.hpp"

namespace gpuenv::resolve {

inline constexpr const char* archive_source = "nvidia";

struct ArchiveQuery {
  std::string component;
  Dotted series;
  Dotted cuda;
  bool runtime = true;  // its libraries and their headers
  bool compiler = false;
};

struct FoundArchives {
  Dotted version;
  std::vector<lock::Package> packages;  // none when the source has no such release
};

/// The locked release, else the newest. A file that no manifest lists comes without its digest.
FoundArchives find_archives(const Search& search, const ArchiveQuery& query);
/// Adds those that the draft lacks, and fetches what has no digest yet.
void record_archives(const Search& search, const FoundArchives& found, bool toolkit, Draft& draft);

/// The locked archive that provides `component` itself, and not only its compiler. Null when there is none.
const lock::Package* pinned_archive(const Problem& problem, const std::string& component);
/// Keeps `node` from its candidate `archives` until a proof shows that nothing else serves.
void state_archives_are_a_last_resort(Search& search, const Node& node, std::size_t archives);
bool is_last_resort(const std::string& cost);

}  // namespace gpuenv::resolve
