#include "archives.hpp"

#include <algorithm>

#include "distributions.hpp"
#include "gpuenv/nvidia/redist.hpp"

namespace gpuenv::resolve {
namespace {

constexpr std::string_view cost_prefix = "archives of ";

lock::Package package_at(const std::string& name, const std::string& version, const fs::path& path) {
  return {.name = name,
          .version = version,
          .kind = lock::Kind::archive,
          .source = archive_source,
          .file = path.filename().string(),
          .place = path.parent_path().string()};
}

bool is_pinned(const Problem& problem, const lock::Package& package) {
  const lock::Package* pin = problem.pin(false, package.name);
  return pin != nullptr && pin->file == package.file;
}

std::vector<const recipe::Archive*> candidates(const Problem& problem, const ArchiveQuery& query) {
  const auto wish = problem.wishes.components.find(query.component);
  const python::Range wished = wish != problem.wishes.components.end() ? wish->second.version.range : python::Range{};
  std::vector<const recipe::Archive*> rows;
  for (const recipe::Archive& row : problem.book().archives()) {
    if (row.component == query.component && row.version.is_in(query.series) && wished.overlaps(row.version) &&
        (!row.built_for || recipe::goes_with(*row.built_for, query.cuda)) &&
        (row.file.empty() || problem.host.platform == Platform::linux_64)) {
      rows.push_back(&row);
    }
  }
  const auto merit = [&](const recipe::Archive* row) { return std::pair(row->version, row->built_for == query.cuda); };
  std::stable_sort(rows.begin(), rows.end(), [&](auto* a, auto* b) { return merit(a) > merit(b); });
  return rows;
}

std::vector<lock::Package> listed_by(const Search& search, const recipe::Archive& row, const ArchiveQuery& query) {
  const Value& manifest = search.catalog().document(archive_source, row.manifest);
  std::vector<lock::Package> packages;
  for (const Strings* names : {&row.compiler, &row.runtime}) {
    if (!(names == &row.compiler ? query.compiler : query.runtime)) continue;
    for (const std::string& name : *names) {
      const auto file = nvidia::find_file(manifest, name, search.problem().host.platform, query.cuda);
      if (!file && name == names->front()) return {};
      if (!file) continue;
      packages.push_back(package_at(name, file->version, fs::path(row.manifest).parent_path() / file->path));
      packages.back().sha256 = file->sha256;
      packages.back().size = file->size;
    }
  }
  return packages;
}

std::vector<lock::Package> offered(const Search& search, const recipe::Archive& row, const ArchiveQuery& query) {
  try {
    if (row.file.empty()) return listed_by(search, row, query);
    const lock::Package package = package_at(row.component, row.version.str(), row.file);
    if (is_pinned(search.problem(), package) || search.catalog().has_file(archive_source, row.file)) return {package};
    return {};
  } catch (const Error& error) {
    throw source_error(error.location().file.empty() ? error : error.as(Failure::download), archive_source);
  }
}

}  // namespace

FoundArchives find_archives(const Search& search, const ArchiveQuery& query) {
  const Problem& problem = search.problem();
  FoundArchives newest;
  for (const recipe::Archive* row : candidates(problem, query)) {
    FoundArchives found{row->version, offered(search, *row, query)};
    if (found.packages.empty()) continue;
    const auto keeps_its_pin = [&](const lock::Package& package) {
      const lock::Package* pin = problem.pin(false, package.name);
      return pin == nullptr || pin->file == package.file;
    };
    if (std::all_of(found.packages.begin(), found.packages.end(), keeps_its_pin)) return found;
    if (newest.packages.empty()) newest = std::move(found);
  }
  return newest;
}

void record_archives(const Search& search, const FoundArchives& found, bool toolkit, Draft& draft) {
  for (lock::Package package : found.packages) {
    if (lock::find_package(draft.target.packages, false, package.name) != nullptr) continue;
    const std::string url = search.catalog().file_url(archive_source, package.place + "/" + package.file);
    search.distributions().measure(package, url, package.size > 0 ? std::optional(package.sha256) : std::nullopt,
                                   package.size, search.problem().pin(false, package.name));
    package.toolkit = toolkit;
    draft.target.packages.push_back(std::move(package));
  }
}

const lock::Package* pinned_archive(const Problem& problem, const std::string& component) {
  for (const std::string& name : {component, component + "_cudart"}) {
    const lock::Package* pin = problem.pin(false, name);
    if (pin != nullptr && pin->kind == lock::Kind::archive && !pin->toolkit && pin->location.empty()) return pin;
  }
  return nullptr;
}

void state_archives_are_a_last_resort(Search& search, const Node& node, std::size_t archives) {
  const std::string cost = std::string(cost_prefix) + node.name();
  if (!search.lessons().tolerated_costs.contains(cost)) search.forbid({.cost = cost}, {node.in(node.only(archives))});
}

bool is_last_resort(const std::string& cost) {
  return cost.starts_with(cost_prefix);
}

}  // namespace gpuenv::resolve
